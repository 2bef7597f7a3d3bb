import AirPlayKit
import HearthBase
import HearthNet
import SimulatorSupport

/// What a simulated speaker has been told by `SET_PARAMETER`.
struct Display {
    private static let silence = -144.0

    private(set) var volume = -22.5
    private var isMuted = false
    private var names: [String: String] = [:]
    private var progress: (start: UInt32, now: UInt32, end: UInt32)?
    private var played: [String] = []

    var hasProgress: Bool { progress != nil }

    mutating func forgetProgress() { progress = nil }

    /// - Parameter frame: The one that is being heard.
    func facts(at frame: UInt32?) -> PlayerFacts {
        func seconds(_ frames: Int) -> Double { (Double(frames) / 44.1).rounded() / 1000 }
        var facts = PlayerFacts()
        facts.title = names["minm"]
        facts.artist = names["asar"]
        facts.played = played
        facts.volume = Int(clamping: (volume + 30) / 0.3)
        facts.isMuted = isMuted
        guard let (start, now, end) = progress else { return facts }
        let since = frame.map { max(0, Int(Int32(bitPattern: $0 &- now))) } ?? 0
        facts.position = seconds(Int(now &- start) + since)
        facts.length = end == now ? nil : seconds(Int(end &- start))
        return facts
    }

    /// Returns false if it makes no sense.
    mutating func take(_ request: RTSPMessage) -> Bool {
        let type = request.headers.contentType ?? ""
        guard type != "text/parameters" else { return take(parameter: String(decoding: request.body, as: UTF8.self)) }
        guard request.parameter("rtptime", of: "RTP-Info") != nil else { return false }
        if type.hasPrefix("image/") { return true }
        guard let item = Self.tags(in: request.body)?["mlit"], let fields = Self.tags(in: item) else { return false }
        forgetProgress()
        names = fields.mapValues { String(decoding: $0, as: UTF8.self) }
        if let title = names["minm"], played.last != title { played.append(title) }
        return true
    }

    private mutating func take(parameter: String) -> Bool {
        guard let (name, value) = parameter.trimmed.split(once: ":") else { return false }
        let frames = value.trimmed.split(separator: "/").compactMap { UInt32($0) }
        switch (name, Double(value.trimmed)) {
        case ("volume", Self.silence): isMuted = true
        case ("volume", let level?) where (-30...0).contains(level): (volume, isMuted) = (level, false)
        case ("progress", _) where frames.count == 3: progress = (frames[0], frames[1], frames[2])
        default: return false
        }
        return true
    }

    private static func tags(in bytes: [UInt8]) -> [String: [UInt8]]? {
        attempt("Reading names") {
            var reader = ByteReader(bytes)
            var tags: [String: [UInt8]] = [:]
            while !reader.rest.isEmpty {
                let tag = String(decoding: try reader.bytes(4), as: UTF8.self)
                let length: UInt32 = try reader.read()
                tags[tag] = Array(try reader.bytes(length))
            }
            return tags
        }
    }
}
