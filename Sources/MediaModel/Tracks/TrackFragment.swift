import HearthBase

/// Names the tracks to play at the end of an address, as in `#audio=1&subtitles=off`. It is never sent to the server.
package struct TrackFragment: Equatable, Sendable, CustomStringConvertible {
    /// Places among the file's streams of that kind, from 0.
    package let audio: Int
    /// Nil for none of those inside the file.
    package let subtitles: Int?

    package init(audio: Int, subtitles: Int?) {
        self.audio = audio
        self.subtitles = subtitles
    }

    package init?(of url: String) {
        guard let fields = url.split(once: "#")?.after.split(once: "&"),
            let audio = UInt8(fields.before.trimmingPrefix("audio=")), fields.after.hasPrefix("subtitles=")
        else { return nil }
        self.init(audio: Int(audio), subtitles: UInt8(fields.after.trimmingPrefix("subtitles=")).map(Int.init))
    }

    package var description: String { "#audio=\(audio)&subtitles=\(subtitles.map(String.init) ?? "off")" }

    /// An address without its fragment, if that is one of these.
    package static func removed(from url: String) -> String {
        TrackFragment(of: url) == nil ? url : String(url.prefix { $0 != "#" })
    }
}
