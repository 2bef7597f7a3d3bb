import FoundationEssentials
import HearthBase
import HearthNet

/// Makes an upright sRGB JPEG of any photo, by libvips in a child process.
package enum PhotoConversion {
    /// - Parameter box: The photo is shrunk to fit it, and never enlarged.
    package static func jpeg(of file: OpenFile, within box: PictureSize, quality: Int) async throws -> [UInt8] {
        let input = MediaInput.file(file)

        // libvips reads BMP only through ImageMagick, which is not let near other people's files.
        if try await file.disk.run({ try file.read(at: 0, count: 2) }).elementsEqual("BM".utf8) {
            return try await frame(of: input, within: box)
        }
        var environment = ProcessInfo.processInfo.environment
        environment["VIPS_BLOCK_UNTRUSTED"] = "1"
        let command = [
            "vips", "thumbnail", input.location, ".jpg[Q=\(quality),strip,background=255]", String(box.width),
            "--height", String(box.height), "--size", "down",
        ]
        func run(_ colours: [String]) async throws -> [UInt8] {
            try await input.briefly { [environment] _ in
                try await ChildProcess.run(command + colours, environment: environment, timeout: .seconds(30))
            }
        }
        do {
            // The import profile is for a photo that has none of its own, whose dark colours would otherwise shift.
            return try await run(["--export-profile", "srgb", "--import-profile", "srgb"])
        } catch let failure as Failure where failure.kind == .unsupported {
            throw Failure(.unsupported, "Converting photos needs libvips.", hint: "Install libvips-tools.")
        } catch let failure as Failure where failure.kind != .timeout && failure.kind != .unavailable {
            // A grey photo does not fit that profile, and needs none.
            return try await run([])
        }
    }

    /// One frame of a video, or a track's cover, by ffmpeg. Empty if there is none at that time.
    ///
    /// - Parameter stream: The index of a cover. Without one, it is the first stream that moves.
    package static func frame(
        of input: MediaInput, stream: Int? = nil, within box: PictureSize, at seconds: Double = 0
    ) async throws -> [UInt8] {
        // DVDs and broadcasts have oblong pixels, and a JPEG is shown with square ones.
        let square = "scale='max(1,round(iw*sar))':ih,setsar=1"
        let fit = "scale='min(\(box.width),iw)':'min(\(box.height),ih)':force_original_aspect_ratio=decrease"
        let output = [
            "-map", stream.map { "0:\($0)" } ?? "0:V:0", "-frames:v", "1", "-vf", "\(square),\(fit),setsar=1",
            "-pix_fmt", "yuvj420p", "-q:v", "4", "-f", "mjpeg", "-",
        ]
        let command =
            ["ffmpeg", "-v", "error", "-nostdin"] + (seconds > 0 ? ["-ss", "\(seconds)"] : []) + input.arguments
            + output
        return try await input.briefly { try await ChildProcess.run(command, confinedTo: $0, timeout: .seconds(20)) }
    }
}
