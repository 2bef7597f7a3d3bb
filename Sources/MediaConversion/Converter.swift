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
            let wave = WaveBody(header: conversion.waveHeader, frameSize: conversion.frameSize) {
                [workshop] frame, take in
                try await workshop.run(
                    conversion, reading: input, from: Double(frame) / Double(conversion.sampleRate), take: take)
            }
            guard try await answer(request, with: wave, size: length, in: &response) else { return response }
        } else {
            response.body = try await stream(conversion, of: input, from: offset, for: request)
        }
        response.describeStream(type: conversion.mimeType, transfer: conversion.transfer)
        return response
    }

    /// Serves a track of a CD image, or a chapter, as a WAV file of its own.
    package func respond(to request: HTTPRequest, with excerpt: Excerpt, of file: OpenFile) async throws -> HTTPResponse
    {
        var response = HTTPResponse()
        guard try await answer(request, with: excerpt.wave(from: file), size: excerpt.size, in: &response) else {
            return response
        }
        response.describeStream(type: Excerpt.mimeType, transfer: .original(mimeType: Excerpt.mimeType))
        return response
    }

    /// False if the range that is asked for lies past the end.
    private func answer(_ request: HTTPRequest, with wave: WaveBody, size: Int, in response: inout HTTPResponse)
        async throws -> Bool
    {
        guard let bytes = response.answerRange(of: request, size: size) else { return false }
        let slot = try await slot(encodesVideo: false, for: request)
        response.body = .stream(length: bytes.count) { write in
            try await slot?.occupy { try await wave.send(bytes, by: write) }
        }
        return true
    }

    private func slot(encodesVideo: Bool, for request: HTTPRequest) async throws -> Workshop.Slot? {
        request.method == "HEAD"
            ? nil : try await workshop.slot(encodesVideo: encodesVideo, for: request.remote.address)
    }

    private func stream(_ conversion: Conversion, of input: MediaInput, from start: Double, for request: HTTPRequest)
        async throws -> HTTPResponse.Body
    {
        let slot = try await slot(encodesVideo: conversion.encodesVideo, for: request)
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

    /// The start of `npt=90.5-` or `npt=0:01:30.5-0:02:00`.
    package static func startOfTimeRange(_ header: String) -> Double? {
        header.split(once: "=").flatMap { ClockTime.parse(String($0.after.prefix { $0 != "-" })) }
    }
}
