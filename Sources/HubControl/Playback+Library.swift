import HearthBase
import HearthNet
import HubCore
import MediaConversion
import MediaModel

/// Conversions of the hub's own library, for TVs that browse it by themselves.
extension Playback {
    var negotiatorForAnyTV: FormatNegotiator {
        FormatNegotiator(
            profile: .plainTV, hubOrigin: { "" }, services: services, libraries: services.core.libraryOrigins,
            lessons: nil, needsOwnSeeking: false)
    }

    /// A file in a form that any TV plays.
    ///
    /// - Parameter path: Where the media port serves the file itself.
    package func respond(to request: HTTPRequest, converting path: String, ofType type: MediaType) async throws
        -> HTTPResponse
    {
        let track = Track(url: path, kind: MediaKind(mimeType: type.mimeType) ?? .video, mimeType: type.mimeType)
        let item = MediaItem(MediaRef(.address(path), namedBy: .network), track: track)
        let conversion = try await negotiatorForAnyTV.conversion(of: item)
        return try await services.streams.respond(to: request, by: Streams.Order(source: path, conversion: conversion))
    }

    /// A track of a CD image, or a chapter.
    package func respond(to request: HTTPRequest, with excerpt: Excerpt, of file: OpenFile) async throws -> HTTPResponse
    {
        try await services.converter.respond(to: request, with: excerpt, of: file)
    }

    /// A stream of text inside a file, as SRT.
    package func respond(to request: HTTPRequest, extractingSubtitles stream: Int, from path: String) async throws
        -> HTTPResponse
    {
        let order = Streams.Order(source: path, mimeType: Streams.subtitleType, subtitleStream: stream)
        return try await services.streams.respond(to: request, by: order)
    }
}
