import HearthBase
import MediaModel

/// How to turn some media into a form that a player takes, changing as little as possible.
struct Conversion: Equatable, Sendable {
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
        _ info: MediaInfo, kind: MediaKind, for player: PlayerFormats, refusedType: String?, needsByteSeek: Bool
    ) -> Conversion? {
        let duration = kind == .radio ? nil : info.duration
        func plans(_ kind: MediaKind) -> [Conversion] {
            StreamFormat.allCases.filter { $0.traits.kind == kind }.compactMap { format in
                let types = format.traits.mimeTypes.filter {
                    MIMEType.canonical($0) != refusedType.map(MIMEType.canonical)
                }
                guard let type = types.lazy.compactMap(player.spelling).first, format != .wav || duration != nil else {
                    return nil
                }
                return Conversion(format, type: type, info: info, player: player, duration: duration)
            }
        }
        if kind == .image { return plans(.image).first }
        let videos = kind == .video && info.video != nil ? plans(.video) : []
        // A speaker that is given a video plays its sound.
        let candidates = videos.isEmpty && info.audio != nil ? plans(.audio) : videos
        if needsByteSeek, let wav = candidates.first(where: { $0.length != nil }) { return wav }
        func cost(_ plan: Conversion) -> Int {
            // Every player that takes radio takes it as MP3.
            (plan.copiesVideo ? 0 : 4) + (plan.copiesAudio ? 0 : 2) + (kind == .radio && plan.format != .mp3 ? 1 : 0)
        }
        return candidates.min { cost($0) < cost($1) }
    }

    var encodesVideo: Bool { format.traits.kind == .video && !copiesVideo }

    /// The exact size, for WAV, in which a byte's place tells its time. Nil past the format's 4 GB.
    var length: Int? {
        guard format == .wav, let duration else { return nil }
        let size = WaveHeader.size + Int(clamping: duration * Double(sampleRate)) * frameSize
        return size <= UInt32.max ? size : nil
    }

    var frameSize: Int { channels * 2 }
    var waveHeader: [UInt8] { WaveHeader.bytes(sampleRate: sampleRate, channels: channels, length: length) }

    var transfer: Transfer {
        let isPicture = format == .jpg
        return .converted(isPicture: isPicture, seeksByTime: duration != nil && !isPicture, seeksByBytes: length != nil)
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

extension Conversion {
    private init(_ format: StreamFormat, type: String, info: MediaInfo, player: PlayerFormats, duration: Double?) {
        func copies(_ stream: MediaStream?, _ held: Set<String>) -> Bool {
            guard let codec = stream?.codec else { return true }
            return held.contains(codec) && !player.refusedCodecs.contains(codec)
        }
        let rate = info.audio?.sampleRate ?? 44_100
        let isTooFast = rate > (player.highestSampleRate ?? .max)
        let video = info.video
        let isUnusualH264 = video?.codec == "h264" && !["yuv420p", "yuvj420p"].contains(video?.pixelFormat)
        let isUnlistedHEVC = video?.codec == "hevc" && !player.listedCodecs.contains("hevc")
        self.format = format
        self.duration = duration
        copiesAudio = copies(info.audio, format.traits.copiedAudio) && !isTooFast
        copiesVideo = copies(video, format.traits.copiedVideo) && !isUnusualH264 && !isUnlistedHEVC
        sampleRate = rate.isMultiple(of: 11_025) ? 44_100 : 48_000
        channels = info.audio?.channels == 1 ? 1 : 2
        mimeType = format == .l16 ? "audio/L16;rate=\(sampleRate);channels=\(channels)" : type
    }
}
