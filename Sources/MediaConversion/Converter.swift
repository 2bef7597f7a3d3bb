import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// Answers requests for converted media. A stream's ffmpeg lives for as long as its reader stays.
package final class Converter: Sendable {
    package let encoders = Encoders()
    package let hls: HLSServer
    private let workshop: Workshop
    private let folder: String
    /// A set asks for one photo several times: for its length, and in ranges.
    private let recentPhotos = Mutex(RecentValues<[UInt8]>(capacity: 2, lifetime: .seconds(60)))
    private let makingPhotos = KeyedLock()

    /// - Parameter folder: Where segments are kept.
    package init(folder: String, tasks: TaskPool) {
        self.folder = folder
        workshop = Workshop(encoders: encoders)
        hls = HLSServer(workshop: workshop, folder: folder, tasks: tasks)
    }

    /// Frees the places of the streams that were being sent to a machine that has gone.
    package func endStreams(to address: IPv4Address) { workshop.recallAll(from: address) }

    /// Serves a conversion that is one stream.
    ///
    /// - Parameter offset: How many seconds into the media it begins.
    package func respond(
        to request: HTTPRequest, converting input: MediaInput, by conversion: Conversion, from offset: Double
    ) async throws -> HTTPResponse {
        var response = HTTPResponse()
        if conversion.format == .jpg {
            let jpeg = try await jpeg(of: input, within: conversion.size ?? .ultraHD)
            response = HTTPResponse(bytes: jpeg, type: conversion.mimeType, for: request)
        } else if let wanted = request.timeRange {
            guard let duration = conversion.duration.map({ $0 - offset }) else { return HTTPResponse(406) }
            guard let time = Self.startOfTimeRange(wanted), time < duration else { return HTTPResponse(416) }
            response.setTimeRange(from: time, to: duration)
            response.body = try await stream(conversion, of: input, from: offset + time, for: request)
        } else if let length = conversion.length {
            guard let bytes = response.answerRange(of: request, size: length) else { return response }
            let slot = try await slot(for: conversion, request)
            response.body = .stream(length: bytes.count) { write in
                try await slot?.occupy { try await self.send(bytes, ofWave: conversion, from: input, write) }
            }
        } else {
            response.body = try await stream(conversion, of: input, from: offset, for: request)
        }
        response.describeStream(type: conversion.mimeType, transfer: conversion.transfer)
        return response
    }

    private func slot(for conversion: Conversion, _ request: HTTPRequest) async throws -> Workshop.Slot? {
        request.method == "HEAD"
            ? nil : try await workshop.slot(encodesVideo: conversion.encodesVideo, for: request.remote.address)
    }

    private func stream(_ conversion: Conversion, of input: MediaInput, from start: Double, for request: HTTPRequest)
        async throws -> HTTPResponse.Body
    {
        let slot = try await slot(for: conversion, request)
        return .stream { [workshop] write in
            try await slot?.occupy {
                if conversion.format == .wav { try await write(conversion.waveHeader) }
                try await workshop.run(conversion, reading: input, from: start) { chunk in
                    try await write(chunk)
                    return true
                }
            }
        }
    }

    /// It is made whole first, since sets want a picture's length beforehand.
    private func jpeg(of input: MediaInput, within box: PictureSize) async throws -> [UInt8] {
        let key = "\(box) \(input.identity)"
        return try await makingPhotos.withLock(on: key) {
            if let known = recentPhotos.withLock({ $0[key] }) { return known }
            let jpeg = try await makeJPEG(of: input, within: box)
            recentPhotos.withLock { $0[key] = jpeg }
            return jpeg
        }
    }

    private func makeJPEG(of input: MediaInput, within box: PictureSize) async throws -> [UInt8] {
        let slot = try await workshop.slot(encodesVideo: false)
        defer { withExtendedLifetime(slot) {} }
        switch input {
        case .file(let file): return try await PhotoConversion.jpeg(of: file, within: box, quality: 92)
        case .address(let url, _):
            let copy = try await withDeadline(.seconds(60), waitingFor: "The photo's server") {
                try await self.download(photo: url)
            }
            return try await PhotoConversion.jpeg(of: copy, within: box, quality: 92)
        }
    }

    private func download(photo url: String) async throws -> OpenFile {
        let reply = try await HTTPCall.media(url).stream()
        guard reply.head.isSuccess else { throw Failure(.refused, "The photo's server answered \(reply.head.status).") }
        let scratch = try await ScratchFile.make(in: folder)
        var size = 0
        while let bytes = try await reply.read() {
            size += bytes.count
            guard size <= Limits.photoBytes else {
                throw Failure(.limit, "A photo may have at most \(Limits.describe(bytes: Limits.photoBytes)).")
            }
            try await scratch.append(bytes)
        }
        return try await scratch.opened()
    }

    /// Sends exactly the bytes asked for, with silence if the media turns out shorter than it claimed.
    private func send(
        _ range: Range<Int>, ofWave conversion: Conversion, from input: MediaInput, _ write: HTTPResponse.Write
    ) async throws {
        let header = Array(conversion.waveHeader.dropFirst(range.lowerBound).prefix(range.count))
        if !header.isEmpty { try await write(header) }
        let (frame, intoFrame) = max(0, range.lowerBound - WaveHeader.size).quotientAndRemainder(
            dividingBy: conversion.frameSize)
        var toSkip = intoFrame
        var left = range.count - header.count
        guard left > 0 else { return }
        // The last part waits until ffmpeg has ended, so that a player that reads range by range has only one running.
        var lastPart: [UInt8] = []
        try await workshop.run(conversion, reading: input, from: Double(frame) / Double(conversion.sampleRate)) {
            chunk in
            let part = chunk.dropFirst(toSkip).prefix(left)
            toSkip = max(0, toSkip - chunk.count)
            left = left - part.count
            guard left > 0 else {
                lastPart = Array(part)
                return false
            }
            if !part.isEmpty { try await write(Array(part)) }
            return true
        }
        if !lastPart.isEmpty { try await write(lastPart) }
        for rest in stride(from: left, to: 0, by: -65_536) {
            try await write([UInt8](repeating: 0, count: min(rest, 65_536)))
        }
    }

    /// The start of `npt=90.5-` or `npt=0:01:30.5-0:02:00`.
    package static func startOfTimeRange(_ header: String) -> Double? {
        header.split(once: "=").flatMap { ClockTime.parse(String($0.after.prefix { $0 != "-" })) }
    }
}
