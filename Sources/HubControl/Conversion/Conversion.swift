import HearthNet
import UPnPKit

/// How to turn some media into a form that a player takes, changing as little as possible.
struct Conversion: Codable, Equatable, Sendable {
    let format: StreamFormat
    /// In the player's own spelling.
    let mimeType: String
    let copiesAudio: Bool
    let copiesVideo: Bool
    let sampleRate: Int
    let channels: Int
    let duration: Double?

    /// The cheapest conversion into a format that the player lists. Nil if it lists none that can be made.
    ///
    /// - Parameters:
    ///   - refusedType: A type that the player lists but has refused.
    ///   - needsByteSeek: Whether the player must be able to seek by itself, as one with its own queue must.
    static func plan(
        _ probe: MediaProbe, kind: MediaKind, for player: PlayerFormats, refusedType: String?, needsByteSeek: Bool
    ) -> Conversion? {
        let duration = kind == .radio ? nil : probe.duration
        func plans(_ kind: MediaKind) -> [Conversion] {
            StreamFormat.allCases.filter { $0.traits.kind == kind }.compactMap { format in
                let types = format.traits.mimeTypes.filter {
                    ProtocolInfo.canonical($0) != refusedType.map(ProtocolInfo.canonical)
                }
                guard
                    let type = types.lazy.compactMap({ player.accepted.isEmpty ? $0 : player.accepted.spelling(of: $0) }
                    ).first,
                    format != .wav || duration != nil
                else { return nil }
                return Conversion(format, type: type, probe: probe, player: player, duration: duration)
            }
        }
        if kind == .image { return plans(.image).first }
        let videos = kind == .video && probe.videoCodec != nil ? plans(.video) : []
        // A speaker that is given a video plays its sound.
        let candidates = videos.isEmpty && probe.audioCodec != nil ? plans(.audio) : videos
        if needsByteSeek, let wav = candidates.first(where: { $0.length != nil }) { return wav }
        func cost(_ plan: Conversion) -> Int {
            // Every player that takes radio takes it as MP3.
            (plan.copiesVideo ? 0 : 4) + (plan.copiesAudio ? 0 : 2) + (kind == .radio && plan.format != .mp3 ? 1 : 0)
        }
        return candidates.min { cost($0) < cost($1) }
    }

    private init(_ format: StreamFormat, type: String, probe: MediaProbe, player: PlayerFormats, duration: Double?) {
        let rate = probe.sampleRate ?? 44_100
        let isPlainH264 = probe.videoCodec != "h264" || ["yuv420p", "yuvj420p"].contains(probe.pixelFormat)
        let knowsHEVC = player.accepted.contains { $0.details.uppercased().contains("HEVC") }
        func copies(_ codec: String?, _ held: Set<String>) -> Bool {
            codec.map { held.contains($0) && !player.refusedCodecs.contains($0) } ?? true
        }
        copiesAudio = copies(probe.audioCodec, format.traits.copiedAudio) && rate <= player.highestSampleRate ?? .max
        copiesVideo =
            copies(probe.videoCodec, format.traits.copiedVideo) && isPlainH264
            && (probe.videoCodec != "hevc" || knowsHEVC)
        sampleRate = rate.isMultiple(of: 11_025) ? 44_100 : 48_000
        channels = probe.channels == 1 ? 1 : 2
        mimeType = format == .l16 ? "audio/L16;rate=\(sampleRate);channels=\(channels)" : type
        (self.format, self.duration) = (format, duration)
    }

    var encodesVideo: Bool { format.traits.kind == .video && !copiesVideo }

    /// The exact size, for WAV, in which a byte's place tells its time. Nil past the format's 4 GB.
    var length: Int? {
        guard format == .wav, let duration else { return nil }
        let size = WaveHeader.size + Int(clamping: duration * Double(sampleRate)) * frameSize
        return size <= UInt32.max ? size : nil
    }

    var frameSize: Int { channels * 2 }

    var features: DLNAFeatures {
        DLNAFeatures(
            seeksByTime: duration != nil && format != .jpg, seeksByBytes: length != nil, isConverted: true,
            flags: format == .jpg ? .image : .audioOrVideo)
    }

    /// The command that writes the converted media to standard output, from `start` seconds on.
    func command(reading url: String, from start: Double) -> [String] {
        let traits = format.traits
        var command = ["ffmpeg", "-nostdin", "-v", "error"] + MediaProbe.inputLimits
        if start > 0 { command += ["-ss", "\(Int(clamping: start * 1e6))us"] }
        command += ["-i", url]
        if traits.kind == .image {
            command += ["-frames:v", "1", "-c:v"] + traits.videoEncoder
        } else {
            if traits.kind == .video {
                let evenSize = ["-vf", "scale='min(1920,trunc(iw/2)*2)':-2"]
                command += ["-map", "0:V:0", "-c:v"] + (copiesVideo ? ["copy"] : traits.videoEncoder + evenSize)
            }
            let sound = ["-ar", String(sampleRate), "-ac", String(channels)]
            command += ["-map", "0:a:0?", "-c:a"] + (copiesAudio ? ["copy"] : traits.audioEncoder + sound)
        }
        return command + ["-f"] + traits.muxer + ["pipe:1"]
    }
}

/// The header of a 16-bit WAV file. The hub writes it, since ffmpeg cannot know a stream's length beforehand.
enum WaveHeader {
    static let size = 44

    static func bytes(for conversion: Conversion) -> [UInt8] {
        func number(_ value: Int, _ width: Int) -> [UInt8] {
            (0..<width).map { UInt8(truncatingIfNeeded: value >> ($0 * 8)) }
        }
        let length = conversion.length ?? Int(UInt32.max)
        let parts: [[UInt8]] = [
            Array("RIFF".utf8), number(length - 8, 4), Array("WAVEfmt ".utf8), number(16, 4), number(1, 2),
            number(conversion.channels, 2), number(conversion.sampleRate, 4),
            number(conversion.sampleRate * conversion.frameSize, 4), number(conversion.frameSize, 2), number(16, 2),
            Array("data".utf8), number(length - size, 4),
        ]
        return parts.flatMap(\.self)
    }
}
