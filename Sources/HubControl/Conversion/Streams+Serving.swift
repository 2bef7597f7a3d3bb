import HearthBase
import HearthNet
import HubCore
import MediaConversion
import MediaLibrary
import MediaModel
import Synchronization

/// Answers the requests for what `Streams` has given addresses to.
extension Streams {
    func respond(to request: HTTPRequest) async throws -> HTTPResponse {
        guard request.isGetOrHead, let order = try order(at: request.path) else {
            return .notFound
        }
        return try await respond(to: request, by: order)
    }

    func respond(to request: HTTPRequest, by order: Order) async throws -> HTTPResponse {
        var response: HTTPResponse
        if let conversion = order.conversion, conversion.format.isHLS {
            let part = request.segments.dropFirst(2).first
            let offer = try offer(of: order, conversion, id: Self.id(in: request.path) ?? "")
            response = try await converter.hls.respond(to: request, for: part, of: offer)
        } else if let conversion = order.conversion {
            let input = try await sources.input(at: order.source, headers: order.headers)
            response = try await converter.respond(to: request, converting: input, by: conversion, from: order.start)
            response.headers["icy-name"] = order.stationName?.printable
        } else if let type = order.mimeType, [Self.subtitleType, Self.webVTTType].contains(type) {
            let cues = try await cues(of: order)
            let text = try await computing(size: cues.count, small: 200) {
                type == Self.webVTTType
                    ? SubtitleCue.webVTT(cues, from: order.start) : SubtitleCue.srt(cues, from: order.start)
            }
            response = HTTPResponse(type: "\(type); charset=utf-8", bytes: Array(text.utf8))
        } else if order.source.hasPrefix("/") {
            var forwarded = request
            forwarded.target = order.source
            response = try await mediaPort.respond(to: forwarded)
        } else {
            response = try await Relay.respond(
                to: request, from: order.source, adding: order.headers, mimeType: order.mimeType)
        }
        response.headers[Transfer.subtitlesHeader] = order.subtitles
        return response
    }

    /// Notes the address that a player is on, and ends the work for its former one unless another is on that too.
    func note(_ url: String?, on player: String) async {
        let id = url.flatMap { WebAddress($0) }.flatMap { Self.id(in: $0.path) }
        let abandoned = idsByPlayer.withLock { ids in
            exchange(&ids[player], with: id).flatMap { ids.values.contains($0) ? nil : $0 }
        }
        if let abandoned { await converter.hls.release(abandoned) }
    }

    private func offer(of order: Order, _ conversion: Conversion, id: String) throws -> HLSServer.Offer {
        var subtitles: HLSServer.Subtitles?
        if let rendition = order.rendition, let address = order.subtitles.flatMap({ WebAddress($0) }),
            let text = try self.order(at: address.path)
        {
            let language = rendition.language.flatMap { Language($0) }
            subtitles = HLSServer.Subtitles(language: language, areShown: rendition.isShown) {
                try await self.cues(of: text, upTo: $0)
            }
        }
        return HLSServer.Offer(id: id, conversion: conversion, start: order.start, subtitles: subtitles) { [sources] in
            let input = try await sources.input(at: order.source, headers: order.headers)
            let needsKeyframes = conversion.video != nil && conversion.copiesVideo && conversion.duration != nil
            return (input, needsKeyframes ? try await sources.info(of: input, withTimeline: true).timeline : nil)
        }
    }

    /// - Parameter time: Set if only the cues up to then are worth waiting for.
    private func cues(of order: Order, upTo time: Double? = nil) async throws -> [SubtitleCue] {
        if let stream = order.subtitleStream {
            let input = try await sources.input(at: order.source, headers: order.headers)
            guard let time else { return try await embeddedSubtitles.cues(of: stream, in: input) }
            return try await embeddedSubtitles.cues(of: stream, in: input, upTo: time)
        }
        let isOwn = order.source.hasPrefix("/")
        var call = HTTPCall.media(isOwn ? try mediaPort.loopbackOrigin() + order.source : order.source)
        call.sizeLimit = Limits.attachmentBytes
        let reply = try await call.send()
        guard reply.isSuccess else { throw Failure(.notFound, "The subtitles are gone.") }
        let text = try await Subtitles.srt(reply.body, named: order.source)
        return try await computing(size: text.utf8.count) { SubtitleCue.all(in: text) }
    }
}
