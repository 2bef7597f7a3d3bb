import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// Runs ffmpeg for each reader of a converted stream, for as long as that reader stays.
final class Converter: Sendable {
    /// A player that goes from track to track without a gap reads two streams at once.
    static let streamLimit = 8
    static let videoLimit = 2

    /// Holds one place among the running conversions until it is dropped.
    private final class Slot: Sendable {
        private let converter: Converter
        private let videos: Int

        init?(in converter: Converter, encodesVideo: Bool) {
            let videos = encodesVideo ? 1 : 0
            let isFree = converter.running.withLock { running in
                guard running.streams < streamLimit, running.videos + videos <= videoLimit else { return false }
                running.streams += 1
                running.videos += videos
                return true
            }
            guard isFree else { return nil }
            self.converter = converter
            self.videos = videos
        }

        deinit {
            converter.running.withLock { running in
                running.streams -= 1
                running.videos -= videos
            }
            converter.vacancies.send(())
        }
    }

    private let running = Mutex((streams: 0, videos: 0))
    private let vacancies = Broadcast<Void>()

    func respond(to request: HTTPRequest, converting source: String, by conversion: Conversion, from offset: Double)
        async throws -> HTTPResponse
    {
        var response = HTTPResponse()
        var start = offset
        let isPicture = conversion.format == .jpg
        var bytes = conversion.length.map { 0..<$0 }
        if let wanted = request.timeRange {
            guard let duration = conversion.duration.map({ $0 - offset }) else { return HTTPResponse(406) }
            guard let time = Self.startOfTimeRange(wanted), time < duration else { return HTTPResponse(416) }
            response.setTimeRange(from: time, to: duration)
            start = offset + time
            bytes = nil
        } else if let length = conversion.length {
            response.headers["Accept-Ranges"] = "bytes"
            switch ByteRanges(header: request.headers["Range"], size: length) {
            case .unsatisfiable: return HTTPResponse(416, headers: ["Content-Range": "bytes */\(length)"])
            case .parts(let parts) where parts.count == 1:
                response.status = 206
                bytes = parts[0]
                response.headers["Content-Range"] = "bytes \(parts[0].lowerBound)-\(parts[0].upperBound - 1)/\(length)"
            default: break
            }
        }
        let slot = request.method == "HEAD" && !isPicture ? nil : try await slot(encodesVideo: conversion.encodesVideo)
        if isPicture {
            // Sets want a picture's length beforehand.
            let command = conversion.command(reading: source, from: 0)
            response.body = try await GuardProxy.guarding(source) {
                .bytes(try await ChildProcess.run(command, environment: $0, timeout: .seconds(30)))
            }
            withExtendedLifetime(slot) {}
        } else {
            response.body = .stream(length: bytes?.count) { [start, bytes] write in
                defer { withExtendedLifetime(slot) {} }
                if let bytes { return try await Self.send(bytes, ofWave: conversion, source: source, write) }
                if conversion.format == .wav { try await write(conversion.waveHeader) }
                try await Self.run(conversion, reading: source, from: start) { chunk in
                    try await write(chunk)
                    return true
                }
            }
        }
        response.describeStream(type: conversion.mimeType, transfer: conversion.transfer)
        return response
    }

    /// Waits a moment, since a player that seeks opens its new stream just as it closes the old one.
    private func slot(encodesVideo: Bool) async throws -> Slot {
        let end = ContinuousClock.now + .seconds(1)
        while .now < end {
            let vacancy = vacancies.subscribe(keeping: 1)
            if let slot = Slot(in: self, encodesVideo: encodesVideo) { return slot }
            await vacancy.waitForNext(atMost: end - .now)
            try Task.checkCancellation()
        }
        let message =
            "The hub runs at most \(Self.streamLimit) conversions at once, \(Self.videoLimit) of them of video."
        Log.note(message)
        throw Failure(.tooFrequent, message, hint: "Stop another player first.")
    }

    /// Sends exactly the bytes asked for, with silence if the media turns out shorter than it claimed.
    private static func send(
        _ range: Range<Int>, ofWave conversion: Conversion, source: String, _ write: HTTPResponse.Write
    )
        async throws
    {
        let header = Array(conversion.waveHeader.dropFirst(range.lowerBound).prefix(range.count))
        if !header.isEmpty { try await write(header) }
        let (frame, intoFrame) = max(0, range.lowerBound - WaveHeader.size).quotientAndRemainder(
            dividingBy: conversion.frameSize)
        var toSkip = intoFrame
        var left = range.count - header.count
        guard left > 0 else { return }
        try await run(conversion, reading: source, from: Double(frame) / Double(conversion.sampleRate)) { chunk in
            let part = chunk.dropFirst(toSkip).prefix(left)
            toSkip = max(0, toSkip - chunk.count)
            left = left - part.count
            if !part.isEmpty { try await write(Array(part)) }
            return left > 0
        }
        for rest in stride(from: left, to: 0, by: -65_536) {
            try await write([UInt8](repeating: 0, count: min(rest, 65_536)))
        }
    }

    /// Hands on what ffmpeg prints while `take` wants more. However this ends, the process ends too.
    private static func run(
        _ conversion: Conversion, reading source: String, from start: Double, take: ([UInt8]) async throws -> Bool
    ) async throws {
        try await GuardProxy.guarding(source) { environment in
            let ffmpeg = try ChildProcess(conversion.command(reading: source, from: start), environment: environment)
            defer { ffmpeg.stop() }
            while let chunk = try await ffmpeg.output.read() {
                guard try await take(chunk) else { return }
            }
            guard try await ffmpeg.status != 0 else { return }
            Log.note("A conversion failed: \(ffmpeg.errorText)")
            throw Failure(.system, "ffmpeg failed.")
        }
    }

    /// The start of `npt=90.5-` or `npt=0:01:30.5-0:02:00`.
    static func startOfTimeRange(_ header: String) -> Double? {
        header.split(once: "=").flatMap { ClockTime.parse(String($0.after.prefix { $0 != "-" })) }
    }
}
