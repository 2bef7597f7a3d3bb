import HearthBase

/// One subtitle. Times are in seconds.
package struct SubtitleCue: Equatable, Sendable {
    package var start: Double
    package var end: Double
    package var text: String

    /// Reads SRT with `\n` line endings, and passes over any block without times.
    package static func all(in srt: String) -> [SubtitleCue] {
        srt.split(separator: "\n\n").compactMap { block in
            let lines = block.split(separator: "\n").drop { !$0.contains("-->") }
            let times = (lines.first ?? "").split(separator: "-->").compactMap {
                ClockTime.parse(String($0.trimmed.prefix { $0 != " " }).replacing(",", with: "."))
            }
            guard times.count == 2 else { return nil }
            return SubtitleCue(start: times[0], end: times[1], text: lines.dropFirst().joined(separator: "\n"))
        }
    }

    /// Without the fonts and positions of ASS, which many TVs print as they stand. Italics and the like stay.
    package var unstyled: SubtitleCue {
        var cue = self
        for (opening, closing) in [("<font", ">"), ("</font", ">"), ("{\\", "}")] {
            var plain = ""
            var rest = cue.text[...]
            while let first = rest.firstRange(of: opening), let last = rest[first.upperBound...].firstRange(of: closing)
            {
                plain += rest[..<first.lowerBound]
                rest = rest[last.upperBound...]
            }
            cue.text = plain + rest
        }
        return cue
    }

    /// - Parameter offset: Where the video that they go with begins. Cues that are over by then are left out.
    package static func srt(_ cues: [SubtitleCue], from offset: Double = 0) -> String {
        cues.filter { $0.end > offset }.enumerated().map { number, cue in
            let times = "\(stamp(cue.start - offset)) --> \(stamp(cue.end - offset))".replacing(".", with: ",")
            return "\(number + 1)\n\(times)\n\(cue.text)\n\n"
        }.joined()
    }

    /// The same as a WebVTT file.
    package static func webVTT(_ cues: [SubtitleCue], from offset: Double = 0) -> String {
        let shifted = cues.filter { $0.end > offset }.map {
            SubtitleCue(start: max(0, $0.start - offset), end: $0.end - offset, text: $0.text)
        }
        return "WEBVTT\n\n" + shifted.map(\.webVTT).joined()
    }

    /// A cue as WebVTT has it, where only italics, bold and underlining are markup.
    package var webVTT: String {
        var escaped = unstyled.text.replacing("&", with: "&amp;").replacing("<", with: "&lt;")
            .replacing("-->", with: "--&gt;")
        for tag in ["i>", "b>", "u>", "/i>", "/b>", "/u>"] { escaped.replace("&lt;" + tag, with: "<" + tag) }
        return "\(Self.stamp(start)) --> \(Self.stamp(end))\n\(escaped)\n\n"
    }

    private static func stamp(_ time: Double) -> String {
        (time < 36_000 ? "0" : "") + ClockTime.format(time, milliseconds: true)
    }
}
