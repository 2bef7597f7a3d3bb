import ChromecastKit
import HearthBase
import SimulatorSupport

extension SimulatedChromecast {
    package struct Options: Sendable {
        package var name = "Lounge"
        package var model = "Chromecast"
        package var id = [UInt8].random(count: 16).hex
        package var port = CastDevice.usualPort
        package var isAnnounced = true
        /// False leaves out the decoding, and believes the sender about a track's length.
        package var decodes = true

        package init() {}

        /// From `NAME [MODEL [ID [PORT]]]`.
        package init(arguments: [String]) {
            var rest = arguments[...]
            name = rest.popFirst() ?? name
            model = rest.popFirst() ?? model
            id = rest.popFirst() ?? id
            port = rest.popFirst().flatMap { UInt16($0) } ?? port
        }

        var showsVideo: Bool { abilities & 1 != 0 }

        /// The `ca` that it announces.
        var abilities: Int {
            ["Google Cast Group": 2084, "Google Nest Mini": 2052, "Chromecast Audio": 2052][model] ?? 4101
        }

        /// By Google's list of supported media.
        func decodes(_ stream: Decoder.Stream) -> Bool {
            guard stream.kind == "video" else {
                let isKnown = ["aac", "mp3", "opus", "vorbis", "flac"].contains(stream.codec)
                let isPCM = ["pcm_s16le", "pcm_s24le", "pcm_u8", "pcm_s16be", "pcm_s24be"].contains(stream.codec)
                return (isKnown || isPCM) && (stream.channels ?? 0) <= 2 && stream.sampleRate <= 96_000
            }
            guard showsVideo else { return false }
            let isHub = model.contains("Hub")
            let isStreamer = model == "Google TV Streamer"
            let is4K = isStreamer || model == "Chromecast Ultra"
            let fits = isHub ? (stream.height ?? 0) <= 720 : !stream.isPastFullHD
            let mostLevel = isStreamer ? 52 : is4K ? 42 : 41
            return switch stream.codec {
            case "h264": stream.isPlain8Bit && (fits || isStreamer) && (stream.level ?? 0) <= mostLevel
            case "vp8": fits && !isHub && !isStreamer
            case "vp9": is4K || isHub && fits && stream.isPlain8Bit
            case "hevc": is4K
            case "av1": isStreamer
            default: ["gif", "webp", "bmp"].contains(stream.codec)
            }
        }
    }
}
