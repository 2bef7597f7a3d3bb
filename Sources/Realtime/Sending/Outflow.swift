import HearthBase
import HearthNet
import MediaModel

/// The state of a connection that sends: its tracks, its packets in waiting, and what the receiver has told of them.
struct Outflow {
    typealias Instant = ContinuousClock.Instant

    /// A source that passes frames on has none while its screen is still, and a viewer would take that for an outage.
    private static let longestQuiet = Duration.milliseconds(700)

    var link: PeerLink
    private(set) var outbox: VideoOutbox
    /// Whether the link is open and has been measured.
    private(set) var isReady = false
    private var video: OutgoingTrack?
    private var audio: OutgoingTrack?
    private var probe: LinkProbe?
    private var needsKeyframe = true
    /// The frame of which only the first slices have left.
    private var begun: (time: Instant, units: Int)?
    private var lastVideo: Instant?
    private var nextReport: Instant

    init(link: PeerLink, agreed: SessionAnswer, now: Instant) {
        self.link = link
        video = agreed.video.map { OutgoingTrack($0, clockRate: 90_000, epoch: now) }
        audio = agreed.audio.map { OutgoingTrack($0, clockRate: 48_000, epoch: now) }
        outbox = VideoOutbox(firstSequence: .random(in: 1..<0x4000), now: now)
        nextReport = now
    }

    mutating func send(opus: [UInt8], sequence: UInt16, timestamp: UInt32, capturedAt time: Instant) {
        guard link.isOpen, let packet = audio?.packet(opus[...], sequence: sequence, timestamp: timestamp, at: time)
        else { return }
        link.transmit(link.encrypt(packet))
    }

    /// Sends what is new of a frame, unless the viewer could not decode it or its link is too far behind. Returns
    /// whether the viewer needs a keyframe.
    mutating func send(_ picture: LivePicture, isWhole: Bool, waitsForSound: Bool) -> Bool {
        guard link.isOpen, var track = video else { return false }
        let (frame, time) = (picture.video, picture.capturedAt)
        let sentUnits = begun.flatMap { $0.time == time ? $0.units : nil } ?? 0
        if sentUnits == 0 {
            needsKeyframe = outbox.isBacklogged || (needsKeyframe && !frame.isKeyframe)
            guard !needsKeyframe else { return !outbox.isBacklogged }
        }
        begun = isWhole ? nil : (time, frame.units.count)

        let payloads = VideoPayload.split(frame, after: sentUnits)
        let timestamp = track.timestamp(at: time)
        let delay = track.agreed.playoutDelayID.map {
            MediaPacket.playoutDelay(id: $0, milliseconds: waitsForSound ? 10...400 : 0...0)
        }
        for (index, payload) in payloads.enumerated() {
            var packet = track.packet(payload, sequence: outbox.nextSequence, timestamp: timestamp, at: time)
            packet.marker = isWhole && index == payloads.count - 1
            packet.extensions = delay ?? []
            queue(packet)
        }
        video = track
        let now = Instant.now
        lastVideo = now
        transmitDue(now: now)
        return false
    }

    /// Takes a datagram from the peer, and returns whether it asks for a keyframe.
    mutating func accept(_ bytes: consuming [UInt8], from source: Endpoint, now: Instant) -> Bool {
        let lastHeard = link.lastHeard
        let incoming = link.accept(bytes, from: source, now: now)
        guard let video else { return false }
        // A peer reports about every second. After an outage it needs a keyframe, and a browser is slow to ask.
        var wantsKeyframe = isReady && link.lastHeard - lastHeard > .seconds(2)
        guard case .control(let packets) = incoming else { return wantsKeyframe }
        for packet in packets {
            switch packet {
            case .keyframeRequest: wantsKeyframe = true
            case .arrivals(_, let report): probe?.add(report)
            case .receiverReports(let reports):
                guard let report = reports.first(where: { $0.source == video.agreed.source }) else { continue }
                outbox.acknowledge(
                    upTo: UInt16(truncatingIfNeeded: report.highestSequence), less: report.lost, now: now)
            case .missing(video.agreed.source, let sequences):
                for repair in outbox.repairs(for: sequences, now: now) { link.transmit(repair) }
            case .receiverClock(let reporter, let clock):
                guard let report = video.report(now: now) else { continue }
                link.send(
                    report, with: [.receiverClockEcho(reporter: reporter, clock: clock)], from: video.agreed.source)
            default: break
            }
        }
        return wantsKeyframe
    }

    /// Does what is due, and returns how long to wait for the next datagram, or nil at the end.
    mutating func tick(now: Instant) -> Duration? {
        link.tick(now: now)
        guard link.isOpen else { return link.isClosed ? nil : .milliseconds(25) }
        if !isReady { measureLink(now: now) }
        if let time = lastVideo, now - time > Self.longestQuiet {
            if let packet = video?.padding(1, sequence: outbox.nextSequence) { queue(packet) }
            lastVideo = now
        }
        transmitDue(now: now)
        if now >= nextReport {
            nextReport = now + .milliseconds(500)
            sendReports(now: now)
        }
        return outbox.isWaiting ? .milliseconds(1) : .milliseconds(video == nil ? 500 : 100)
    }

    func close() {
        sendReports(with: [.goodbye], now: .now)
        link.close()
    }

    private mutating func measureLink(now: Instant) {
        if let probe {
            guard probe.isOver(now: now) else { return }
            if let rate = probe.rate { outbox.start(atRate: rate) }
            Log.detail("A viewer's link \(probe.rate.map { "carries \($0 / 1_000) kbit/s" } ?? "is taken to be fast").")
            self.probe = nil
            isReady = true
        } else if let id = video?.agreed.transportSequenceID {
            probe = LinkProbe(now: now)
            for number in 0..<UInt16(LinkProbe.packetCount) {
                guard var packet = video?.padding(LinkProbe.paddingSize, sequence: outbox.nextSequence) else { return }
                packet.extensions = MediaPacket.transportSequence(id: id, number: number)
                queue(packet)
            }
        } else {
            isReady = true
        }
    }

    private mutating func queue(_ packet: MediaPacket) {
        if let bytes = link.encrypt(packet) { outbox.add(bytes, endsFrame: packet.marker) }
    }

    private mutating func transmitDue(now: Instant) {
        for packet in outbox.due(now: now) { link.transmit(packet) }
    }

    private func sendReports(with others: [ControlPacket] = [], now: Instant) {
        for case let track? in [video, audio] {
            if let report = track.report(now: now) { link.send(report, with: others, from: track.agreed.source) }
        }
    }
}
