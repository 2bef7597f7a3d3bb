/// The RTCP side of private listening: the handshake, its retries, the keep-alive and changes of delay.
///
/// It is handed the time since the start, and returns the packets to send.
package struct ListeningControl: Sendable {
    private static let retryInterval = Duration.milliseconds(500)
    private static let reportInterval = Duration.seconds(1)
    /// Sound flows without the handshake, and one client never reads the replies, so silence is not an error.
    private static let attempts = 12

    private struct Exchange {
        var sent = 0
        var due = Duration.zero
        var isAnswered = false
        var isOver: Bool { isAnswered || sent >= ListeningControl.attempts }

        mutating func shouldSend(at now: Duration) -> Bool {
            guard !isOver, now >= due else { return false }
            sent += 1
            due = now + ListeningControl.retryInterval
            return true
        }
    }

    private var wanted: UInt32
    private var delay = Exchange()
    private var version = Exchange()
    private var reportDue = Duration.zero
    /// The video delay that the device has confirmed.
    package private(set) var appliedDelay: Duration?

    package init(videoDelay: Duration) { wanted = Self.microseconds(videoDelay) }

    package mutating func request(videoDelay: Duration) {
        guard Self.microseconds(videoDelay) != wanted else { return }
        wanted = Self.microseconds(videoDelay)
        delay = Exchange()
    }

    package mutating func received(_ packet: RTCPPacket) {
        switch packet {
        case .appliedDelay(let microseconds):
            appliedDelay = .microseconds(microseconds)
            // Another value is an answer to an earlier request, or the device's limit: ask once more to tell which.
            delay.isAnswered = delay.isAnswered || microseconds == wanted || delay.sent > 1
        case .newClient:
            version.isAnswered = true
        default:
            break
        }
    }

    package mutating func packets(dueAt now: Duration) -> [RTCPPacket] {
        var packets: [RTCPPacket] = []
        if delay.shouldSend(at: now) { packets.append(.videoDelay(microseconds: wanted)) }
        let isDelaySettled = appliedDelay != nil || delay.isOver
        if isDelaySettled, version.shouldSend(at: now) { packets.append(.clientVersion) }
        if now >= reportDue {
            packets.append(.receiverReport)
            reportDue = now + Self.reportInterval
        }
        return packets
    }

    private static func microseconds(_ duration: Duration) -> UInt32 {
        UInt32(min(max(duration / .microseconds(1), 0), Double(UInt32.max)).rounded())
    }
}
