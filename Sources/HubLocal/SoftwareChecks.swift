import HearthBase
import HearthNet
import HubCore
import MediaEngine
import SoundEngine

/// What the hub needs of this machine but loads only on use, so that its lack shows late.
package enum SoftwareChecks {
    /// One element from each Debian package of plugins.
    private static let plugins = [
        ("playbin", "gstreamer1.0-plugins-base", "playing anything on this machine"),
        ("flacdec", "gstreamer1.0-plugins-good", "FLAC, MP3, MP4 and PulseAudio"),
        ("h264parse", "gstreamer1.0-plugins-bad", "most video"),
        ("avdec_aac", "gstreamer1.0-libav", "AAC and H.264"),
        ("ximagesink", "gstreamer1.0-x", "showing video under X11"),
    ]

    package static func run() async -> [Finding] { await required() + optional() }

    private static func optional() -> [Finding] {
        guard !ChildProcess.isInstalled("yt-dlp") else { return [] }
        return [
            Finding(
                "software", .note, "Playing the media on a web page needs yt-dlp.",
                advice: "Run `sudo apt install yt-dlp`.")
        ]
    }

    private static func required() async -> [Finding] {
        let absent =
            await attempt("Listing plugins") {
                try await GStreamer.call {
                    plugins.filter { !GStreamer.hasElement($0.0) }
                }
            }
            ?? []
        var missing = absent.map { (package: $0.1, use: $0.2) }
        let version = await attempt("Running ffmpeg") {
            try await ChildProcess.run(["ffmpeg", "-version"], timeout: .seconds(20))
        }
        if version == nil {
            missing.append(("ffmpeg", "conversion and thumbnails"))
        }
        if await attempt("Running vips", { try await ChildProcess.run(["vips", "--version"], timeout: .seconds(20)) })
            == nil
        {
            missing.append(("libvips-tools", "converting photos, and their thumbnails"))
        }
        missing += ScreenLibraries.missingLibraries().map { ($0, "screen sharing") }
        missing += SoundLibraries.missingLibraries().map { ($0, "playing rooms in sync") }
        guard !missing.isEmpty else {
            return [
                Finding(
                    "software", .ok,
                    "GStreamer's plugins, ffmpeg, libvips and the libraries for screens and sound are installed.")
            ]
        }
        return missing.map {
            Finding(
                "software", .problem, "\($0.package) is missing; it is needed for \($0.use).", advice: "Install it.")
        }
    }
}
