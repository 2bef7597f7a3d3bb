import HearthBase
import MediaModel

/// The state of a connection that receives. It is handed packets and the time, and gives media and what to tell the
/// sender.
struct Inflow {
    typealias Instant = ContinuousClock.Instant

    /// What has come since it was last taken.
    struct Delivery {
        var pictures: [LivePicture] = []
        var sounds: [LiveSound] = []
        /// See `FrameAssembler.beginning`.
        var beginning: VideoFrame?
    }

    private static let keyframeSpacing = Duration.milliseconds(500)

    /// When a packet of video last came, even an empty one, and when a frame did.
    private(set) var lastVideo: Instant
    private(set) var lastFrame: Instant
    var wantsKeyframe = false
    var rateLimit = PictureDemand.linkRates.upperBound

    private let agreed: (video: AgreedTrack, audio: AgreedTrack?)
    private var video: IncomingTrack?
    private var audio: IncomingTrack?
    private var assembler: FrameAssembler
    private var arrivals: ArrivalLog
    private var delivery = Delivery()
    private var size = (width: 0, height: 0)
    private var lastSound: Instant?
    /// Keeps the sound's numbers rising when its source changes, or a viewer would take the packets for replays.
    private var soundNumberOffset = 0
    private var nextReport: Instant
    private var nextKeyframeRequest: Instant

    init(video: AgreedTrack, audio: AgreedTrack?, now: Instant) {
        agreed = (video, audio)
        assembler = FrameAssembler(codec: video.codec ?? .h264, now: now)
        arrivals = ArrivalLog(now: now)
        lastVideo = now
        lastFrame = now
        nextReport = now
        nextKeyframeRequest = now
    }

    var lostPackets: Int { assembler.lostPackets }
    /// How long `feedback` can wait.
    var pause: Duration { .milliseconds(assembler.isRepairing ? 2 : arrivals.hasNews ? 10 : 100) }

    mutating func accept(_ incoming: PeerLink.Incoming, now: Instant) {
        switch incoming {
        case .media(let packet):
            let isSound = packet.payloadType == agreed.audio?.payloadType
            let id = (isSound ? agreed.audio : agreed.video)?.transportSequenceID
            if let number = id.flatMap(packet.transportSequence) { arrivals.note(number, now: now) }
            if isSound { acceptSound(packet, now: now) }
            if packet.payloadType == agreed.video.payloadType { acceptVideo(packet, now: now) }
        case .control(let packets):
            for case .senderReport(let source, let clock, _, _, _) in packets {
                if source == video?.source { video?.note(senderClock: clock, now: now) }
                if source == audio?.source { audio?.note(senderClock: clock, now: now) }
            }
        }
    }

    mutating func takeDelivery() -> Delivery {
        delivery.beginning = assembler.beginning
        return exchange(&delivery, with: Delivery())
    }

    /// For a frame that did not decode: nothing more is delivered until a keyframe.
    mutating func awaitKeyframe() { assembler.awaitKeyframe() }

    /// What to tell the sender now, if anything.
    mutating func feedback(now: Instant) -> (report: ControlPacket, others: [ControlPacket])? {
        let source = video?.source ?? audio?.source ?? 0
        var others = video == nil ? [] : assembler.requests(source: source, now: now)
        if wantsKeyframe, video != nil, now >= nextKeyframeRequest {
            nextKeyframeRequest = now + Self.keyframeSpacing
            others.append(.keyframeRequest(source: source))
        }
        if let report = arrivals.report(now: now) { others.append(.arrivals(source: source, report)) }
        guard now >= nextReport else { return others.isEmpty ? nil : (.receiverReports([]), others) }
        nextReport = now + .milliseconds(250)
        if agreed.video.takesRateLimit, video != nil {
            others.append(.rateLimit(source: source, bitsPerSecond: rateLimit))
        }
        return (.receiverReports([video?.report(now: now), audio?.report(now: now)].compactMap(\.self)), others)
    }

    private mutating func acceptVideo(_ packet: MediaPacket, now: Instant) {
        if packet.source != video?.source {
            // A sender may probe its link under another source. One that brings a picture has started anew.
            guard video == nil || !packet.payload.isEmpty else { return }
            video = IncomingTrack(startingWith: packet, clockRate: 90_000)
            assembler = FrameAssembler(codec: agreed.video.codec ?? .h264, now: now)
        }
        lastVideo = now
        video?.note(packet, now: now)
        for timed in assembler.add(packet, now: now) {
            if timed.frame.isKeyframe {
                wantsKeyframe = false
                size = timed.frame.size ?? size
            }
            var picture = LivePicture(timed.frame, capturedAt: video?.captureTime(of: timed.timestamp, now: now) ?? now)
            (picture.width, picture.height) = size
            picture.noteSound(lastHeard: lastSound)
            delivery.pictures.append(picture)
            lastFrame = now
        }
    }

    /// Sound that comes out of order is too late to play.
    private mutating func acceptSound(_ packet: MediaPacket, now: Instant) {
        var track =
            audio.flatMap { $0.source == packet.source ? $0 : nil } ?? .init(startingWith: packet, clockRate: 48_000)
        defer { audio = track }
        if let audio { soundNumberOffset += audio.highest - track.highest }
        guard track.note(packet, now: now), !packet.payload.isEmpty else { return }
        let time = track.captureTime(of: packet.timestamp, now: now)
        let sound = LiveSound(opus: Array(packet.payload), number: track.highest + soundNumberOffset, capturedAt: time)
        if !sound.isSilent { lastSound = now }
        delivery.sounds.append(sound)
    }
}
