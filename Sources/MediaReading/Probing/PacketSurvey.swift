import CProbe
import MediaModel

/// Learns from the packets what a header does not say, or says wrongly: the true length, the key frames, and whether
/// the streams are encrypted.
struct PacketSurvey {
    /// A file without an index is read whole up to this size, and a larger one only if its length is in doubt.
    private static let smallFile: Int64 = 48 << 20
    private static let patience = Duration.seconds(12)
    /// How much of the beginning shows how far apart the key frames are.
    private static let sampleSeconds = 12.0
    /// Containers whose clock may start anew in mid-file, as where recordings were joined.
    private static let broadcastContainers = ["mpegts", "mpeg"]
    private static let lists = ["hls", "dash"]

    private(set) var info: MediaInfo
    private let media: OpenMedia
    /// The stream that is followed: the picture, or else the sound.
    private let lead: Int32
    private let size: Int64
    /// The first packets, which are read once and used by each step.
    private var opening: [hc_packet] = []

    init(_ media: OpenMedia) {
        self.media = media
        info = media.info
        lead = Int32(clamping: (info.video ?? info.audio)?.index ?? 0)
        size = media.summary.size
        // A station is not kept waiting, and a list's packets cost a segment of every variant.
        guard size > 0, !Self.lists.contains(info.container ?? "") else { return }
        while opening.count < 50, opening.last?.stream != lead, let packet = media.nextPacket() {
            opening.append(packet)
        }
        noteOpening()
    }

    mutating func findTimeline() {
        info.timeline = Timeline()
        guard !opening.isEmpty else { return }
        let isLengthInDoubt = info.duration == nil || media.summary.duration_is_guess
        guard info.video != nil else {
            if isLengthInDoubt { read(opening, until: .infinity) }
            return
        }
        if !isLengthInDoubt, useIndex() { return }
        let isWorthReading = isLengthInDoubt || size <= Self.smallFile
        read(hasIndex && !isLengthInDoubt ? [] : opening, until: isWorthReading ? .infinity : Self.sampleSeconds)
        guard !isWorthReading, clockJumps(), media.seek(toByte: 0) else { return }
        read([], until: .infinity)
        // On a slow disk, the reading may not have got as far as the jump.
        if info.timeline?.isComplete == false { info.timeline?.isIrregular = true }
    }

    private var hasIndex: Bool { ["mov", "matroska", "avi"].contains(info.container) }

    private mutating func noteOpening() {
        for place in info.streams.indices {
            let packets = opening.filter { Int($0.stream) == info.streams[place].index }
            guard let first = packets.first else { continue }
            if first.is_encrypted { info.streams[place].isEncrypted = true }
            // For the older codecs, ffmpeg works the times out from the kind of each frame.
            let isModern = ["h264", "hevc"].contains(info.streams[place].codec)
            let isReordered = info.streams[place].reordersFrames == true
            info.streams[place].lacksTimestamps = isModern && isReordered && first.shown.isNaN
        }
    }

    /// False if there is none, or it does not reach the end.
    private mutating func useIndex() -> Bool {
        guard hasIndex, let duration = info.duration else { return false }
        // MP4's index holds the times of decoding.
        let delay = info.container == "mov" ? opening.last.map { $0.shown - $0.decoded } ?? 0 : 0
        let all = media.indexedKeyframes(of: lead)
        let present = all.filter { $0.position < size }
        let times = Self.thinned(present.map { max(0, $0.decoded + (delay.isFinite ? delay : 0)) })
        let timeline = Timeline(keyframes: times, isComplete: true)
        guard let last = times.last else { return false }
        if present.count < all.count {
            // The file was cut short.
            info.duration = MediaInfo.plausible(duration: last) ?? duration
        } else if info.container != "mov", duration - last > 2 * timeline.longestGap(until: nil) + 1 {
            return false
        }
        info.timeline = timeline
        return true
    }

    /// Whether the times at some places in the file fail to rise evenly.
    private func clockJumps() -> Bool {
        guard Self.broadcastContainers.contains(info.container ?? "") else { return false }
        let times = (0..<Int64(24)).compactMap { step -> Double? in
            guard media.seek(toByte: size / 24 * step) else { return nil }
            return (0..<500).lazy.compactMap { _ in media.nextPacket() }
                .first { $0.stream == lead && $0.decoded.isFinite }?.decoded
        }
        let steps = zip(times, times.dropFirst()).map { $1 - $0 }.sorted()
        guard let least = steps.first, let most = steps.last else { return false }
        return least <= 0 || most > 5 * steps[steps.count / 2]
    }

    /// Reads on to a time, closing the jumps of a broadcast's clock as ffmpeg does.
    private mutating func read(_ first: [hc_packet], until limit: Double) {
        let deadline = ContinuousClock.now + Self.patience
        let closesJumps = Self.broadcastContainers.contains(info.container ?? "")
        var waiting = first[...]
        var timeline = Timeline(isComplete: true)
        var expected: Double?
        var correction = 0.0
        var end = 0.0
        var position: Int64 = 0
        while let packet = waiting.popFirst() ?? media.nextPacket() {
            guard packet.stream == lead else { continue }
            let stated = packet.decoded.isNaN ? packet.shown : packet.decoded
            var time = stated.isNaN ? expected ?? 0 : stated + correction
            if closesJumps, let expected, time < expected - 0.5 || time > expected + 10 {
                correction += expected - time
                time = expected
                timeline.isIrregular = true
            }
            let shown = packet.shown.isNaN ? time : packet.shown + correction
            if packet.is_key, info.video != nil { timeline.keyframes.append(max(0, shown)) }
            expected = time + packet.duration
            end = max(end, shown + packet.duration)
            position = max(position, packet.position)
            timeline.isComplete = time < limit && .now < deadline
            guard timeline.isComplete else { break }
        }
        timeline.keyframes = Self.thinned(timeline.keyframes)
        info.timeline = timeline
        guard limit == .infinity else { return }
        let whole = timeline.isComplete ? end : end * Double(size) / Double(max(position, 1))
        // The sound may go on a little after the picture, and then the header is right.
        let isHeaderWrong = info.video == nil || timeline.isIrregular || abs(whole - (info.duration ?? -5)) > 2
        if isHeaderWrong { info.duration = MediaInfo.plausible(duration: whole) ?? info.duration }
    }

    /// In rising order and half a second apart, which bounds them for a video in which every frame is one.
    private static func thinned(_ times: [Double]) -> [Double] {
        times.reduce(into: []) { kept, time in
            if time.isFinite, time >= (kept.last.map { $0 + 0.5 } ?? 0) { kept.append(time) }
        }
    }
}
