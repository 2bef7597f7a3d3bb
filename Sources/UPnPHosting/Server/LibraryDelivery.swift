import HearthBase
import HearthNet
import HubControl
import HubLocal
import MediaLibrary
import MediaModel
import MediaReading

/// Serves the library's files, their conversions, thumbnails and subtitles, with the headers that DLNA clients look for.
struct LibraryDelivery: Sendable {
    let library: Library
    let playback: Playback

    func respond(to request: HTTPRequest) async -> HTTPResponse {
        guard let route = LibraryRoute(path: request.path) else { return .notFound }
        guard request.isGetOrHead else { return HTTPResponse(405, headers: ["Allow": "GET, HEAD"]) }
        let quirks = ClientQuirks(for: request)
        do {
            switch route {
            case .media(let id, _): return try await media(id, for: request, quirks: quirks)
            case .converted(let id, _):
                let entry = try await library.open(id).entry
                var response = try await playback.respond(to: request, converting: entry.path, ofType: entry.type)
                response.headers[Transfer.subtitlesHeader] = entry.shownSubtitles(at: "http://\(request.local)")
                return response
            case .subtitles(let id, let number, _):
                let text = try await library.subtitles(of: id, number: number)
                return HTTPResponse(type: quirks.subtitleType, bytes: Array(text.utf8))
            case .embeddedSubtitles(let id, let stream, _):
                let entry = try await library.open(id).entry
                guard entry.subtitles.contains(where: { $0.source == .stream(stream) }) else { return .notFound }
                var response = try await playback.respond(to: request, extractingSubtitles: stream, from: entry.path)
                response.headers["Content-Type"] = quirks.subtitleType
                return response
            case .thumbnail(let id, let size):
                var response = HTTPResponse(type: "image/jpeg", bytes: try await library.thumbnail(of: id, size: size))
                response.headers["Cache-Control"] = "max-age=3600"
                response.describe(
                    DLNAFeatures(profile: size.dlnaProfile, seeksByBytes: false, isConverted: true, flags: .image))
                return response
            }
        } catch {
            // The cause may name a path, which is not for the network to know.
            let failure = Failure(error)
            Log.detail("\(request.path): \(failure)")
            guard failure.kind != .notFound, failure.kind != .refused else { return .notFound }
            return HTTPResponse(
                failure.kind.httpStatus, text: "The hub cannot serve this. `serve --verbose` shows why.")
        }
    }

    private func media(_ id: Int, for request: HTTPRequest, quirks: ClientQuirks) async throws -> HTTPResponse {
        let (file, entry) = try await library.open(id)
        let features = DLNAFeatures.file(mimeType: entry.type.mimeType, profile: entry.dlnaProfile)
        let mode = request.headers["transferMode.dlna.org"]?.trimmed ?? features.transferMode
        let isBackground = mode.equalsIgnoringCase("Background")
        let suitsFile = isBackground || mode.equalsIgnoringCase(features.transferMode)
        guard suitsFile || quirks.ignoresTransferMode else {
            return HTTPResponse(406, text: "The transfer mode for this file is \(features.transferMode).")
        }
        guard request.headers["TimeSeekRange.dlna.org"] == nil || request.headers["Range"] != nil else {
            return HTTPResponse(406, text: "This file is sought by Range, not by time.")
        }
        var response: HTTPResponse
        if let excerpt = entry.excerpt {
            response = try await playback.respond(to: request, with: excerpt, of: file)
        } else {
            response = HTTPResponse(file: file, type: quirks.mimeType(entry.type.mimeType), for: request)
        }
        response.describe(features)
        if isBackground { response.headers["transferMode.dlna.org"] = "Background" }
        response.headers[Transfer.subtitlesHeader] = entry.shownSubtitles(at: "http://\(request.local)")
        if request.headers["getMediaInfo.sec"] != nil, let milliseconds = entry.details.milliseconds {
            response.headers["MediaInfo.sec"] = "SEC_Duration=\(milliseconds);"
        }
        return response
    }
}

extension LibraryFile {
    /// Where the media port serves it.
    fileprivate var path: String { LibraryRoute.media(id, extension: type.fileExtension).url(at: "") }
}
