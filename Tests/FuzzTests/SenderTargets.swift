import HearthBase
import HearthNet
import MediaModel

@testable import AirPlayKit
@testable import ChromecastKit

/// What Cast devices and AirPlay speakers send to the hub.
extension FuzzTarget {
    static let castMessages = FuzzTarget(
        "cast-messages",
        seeds: [CastMessage.Payload.text(Array(#"{"type":"PING"}"#.utf8)), .binary([1, 2])].compactMap {
            (try? CastMessage(from: "a", to: "b", .heartbeat, payload: $0).framed()).map { Array($0.dropFirst(4)) }
        }
    ) { bytes in
        let message = try CastMessage(parsing: bytes)
        let again = try Array(message.framed().dropFirst(4))
        precondition((try? CastMessage(parsing: again)) == message, "a message changed")
    }

    static let castStatuses = FuzzTarget(
        "cast-statuses",
        texts: """
            [{"type":"RECEIVER_STATUS","status":{"volume":{"level":0.5,"muted":false},"applications":[{"appId":"A",
            "sessionId":"s","namespaces":[{"name":"n"}]}]}},{"type":"MEDIA_STATUS","status":[{"mediaSessionId":1,
            "playerState":"IDLE","currentTime":2.5,"currentItemId":1,"loadingItemId":2,"items":[{"itemId":2,"media":{
            "contentId":"b","duration":9,"metadata":{"title":"B","images":[{"url":"u"}]},"tracks":[{"trackId":1}]}}]}]}]
            """
    ) { bytes, _ in
        var state = ReceiverState()
        for body in try JSON.decode(JSON.self, from: bytes).items {
            for namespace in [CastMessage.Namespace.receiver, .media] { state.take(body, in: namespace, from: "s") }
        }
        precondition((0...100).contains(state.volume ?? 0), "a volume is out of range")
        for time in [state.media?.position, state.media?.track?.duration] {
            precondition(Quantity.seconds.checked(time) == time, "a time is out of range")
        }
    }

    static let airPlayReplies = FuzzTarget(
        "airplay-replies",
        texts:
            "RTSP/1.0 401 No\r\nWWW-Authenticate: Digest realm=\"a\", nonce=\"b\"\r\nTransport: RTP;server_port=6003",
        "RTSP/1.0 200 OK\r\nvolume: -15.0"
    ) { bytes, _ in
        let lastLine = Array(bytes.split(separator: 10).last ?? [])
        precondition((0...100).contains(AirPlayVolume.level(in: lastLine) ?? 0), "a volume is out of range")
        let reply = try RTSPMessage(parsingHead: bytes)
        _ = (reply.status, reply.headers.contentLength, reply.parameter("server_port", of: "Transport"))
        precondition(reply.parameter("nonce", of: "WWW-Authenticate")?.contains("\"") != true, "a quote got through")
    }

    static let airPlayQuestions = FuzzTarget(
        "airplay-questions", seeds: [[0x80, 0xD5, 0, 1, 0, 0, 0, 3], [0x80, 0xD2] + [UInt8](repeating: 1, count: 30)]
    ) { bytes in
        guard case .lostPackets(let first, let count) = ReceiverQuestion(bytes) else { return }
        precondition(sentSchedule.resending(count, from: first).count <= 4, "a packet that was never sent came again")
    }

    private static let sentSchedule = {
        var schedule = PacketSchedule(from: StreamPlace(sequence: 0, frame: 0))
        schedule.add(TimedPacket(time: 9_000_000, bytes: []))
        _ = schedule.take(dueBy: 8_000_000, limit: 4)
        return schedule
    }()

    static let announcements = FuzzTarget(
        "cast-and-airplay-announcements", texts: "0A@Den id=a-B ca=4101 fn=Den md=0,1 ft=0x1,0x10000 sf=0x4 et=0,4"
    ) { _, text in
        let words = text.split(separator: " ")
        let pairs = words.compactMap { $0.split(once: "=") }.map { (String($0), String($1)) }
        let service = MDNSService(
            name: String(words.first ?? ""), type: AirPlay.soundService, port: 1, text: Dictionary(pairs) { $1 })
        let sighting = MDNSSighting(service: service, address: .loopback)
        for name in [CastDevice(sighting)?.name, AirPlayReceiver(sighting)?.name] {
            precondition(name?.isEmpty != true && name == name?.printable, "a name cannot be shown")
        }
    }
}
