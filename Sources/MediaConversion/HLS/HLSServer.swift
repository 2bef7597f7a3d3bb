import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// Serves conversions as HLS: the whole playlist at once, and each segment when it is asked for.
///
/// Beside the playlist `ID.m3u8` lie `ID/0.ts`, `ID/init.mp4`, `ID/subtitles.m3u8` and the like.
package final class HLSServer: Sendable {
    package struct Subtitles: Sendable {
        let language: Language?
        let areShown: Bool
        /// The cues, of which those up to that time are needed now.
        let cues: @Sendable (_ upTo: Double) async throws -> [SubtitleCue]

        package init(
            language: Language?, areShown: Bool, cues: @escaping @Sendable (Double) async throws -> [SubtitleCue]
        ) {
            self.language = language
            self.areShown = areShown
            self.cues = cues
        }
    }

    package struct Offer: Sendable {
        let id: String
        let conversion: Conversion
        /// The second at which the player is to begin.
        let start: Double
        let subtitles: Subtitles?
        /// Opens the source. It is called for a player's first request.
        let open: @Sendable () async throws -> (input: MediaInput, timeline: Timeline?)

        package init(
            id: String, conversion: Conversion, start: Double, subtitles: Subtitles?,
            open: @escaping @Sendable () async throws -> (input: MediaInput, timeline: Timeline?)
        ) {
            self.id = id
            self.conversion = conversion
            self.start = start
            self.subtitles = subtitles
            self.open = open
        }
    }

    private struct Viewer: Equatable {
        let id: String
        let address: IPv4Address
    }

    /// The segments of a player that has asked for none in this time are dropped.
    private static let longestIdle = Duration.seconds(120)
    private static let subtitleSeconds = 60.0

    private let workshop: Workshop
    private let folder: String
    private let tasks: TaskPool
    /// The latest in use comes last.
    private let supplies = Mutex<[(viewer: Viewer, supply: SegmentSupply)]>([])

    init(workshop: Workshop, folder: String, tasks: TaskPool) {
        self.workshop = workshop
        self.folder = folder
        self.tasks = tasks
    }

    /// - Parameter part: What follows `ID/` in the path. Nil for the playlist itself.
    package func respond(to request: HTTPRequest, for part: String?, of offer: Offer) async throws -> HTTPResponse {
        let subtitles = offer.conversion.duration == nil ? nil : offer.subtitles
        switch (part, subtitles) {
        case (nil, let subtitles?):
            let folder = offer.id + "/"
            return playlist(
                HLSPlaylist.master(
                    media: folder + "media.m3u8", subtitles: folder + "subtitles.m3u8", labels: subtitles,
                    start: offer.start), for: request)
        case (nil, nil), ("media.m3u8", _):
            let text = try await mediaPlaylist(of: offer, in: part == nil ? offer.id + "/" : "", for: request)
            return playlist(text, for: request)
        case ("subtitles.m3u8", _?):
            let duration = offer.conversion.duration ?? 0
            let entries = stride(from: 0, to: duration, by: Self.subtitleSeconds).enumerated().map {
                HLSPlaylist.Entry(address: "\($0).vtt", seconds: min(Self.subtitleSeconds, duration - $1))
            }
            return playlist(HLSPlaylist.media(entries), for: request)
        case (let name?, let subtitles?) where name.fileExtension == "vtt":
            guard let start = UInt16(name.fileStem).map({ Double($0) * Self.subtitleSeconds }) else { return .notFound }
            let end = start + Self.subtitleSeconds
            let cues = try await subtitles.cues(end).filter { $0.end > start && $0.start < end }
            let text = try await computing(size: cues.reduce(0) { $0 + $1.text.utf8.count }) {
                HLSPlaylist.webVTT(cues)
            }
            return HTTPResponse(type: "text/vtt; charset=utf-8", bytes: Array(text.utf8))
        case ("init.mp4", _):
            let header = try await supply(of: offer, for: request).initialization(near: offer.start)
            return header.map { HTTPResponse(bytes: $0, type: "video/mp4", for: request) } ?? .notFound
        case (let name?, _):
            guard let number = Int(name.fileStem),
                let segment = try await supply(of: offer, for: request).segment(number)
            else { return .notFound }
            let type = offer.conversion.format == .hlsMP4 ? "video/mp4" : "video/mp2t"
            return HTTPResponse(file: segment.file, type: type, for: request)
        }
    }

    /// Ends the work for a stream that no player is on any longer, and frees its segments.
    package func release(_ id: String) async { await drop { $0.viewer.id == id } }

    private func playlist(_ text: String, for request: HTTPRequest) -> HTTPResponse {
        var response = HTTPResponse(bytes: Array(text.utf8), type: MIMEType.hls, for: request)
        response.headers["Cache-Control"] = "no-cache"
        return response
    }

    private func mediaPlaylist(of offer: Offer, in folder: String, for request: HTTPRequest) async throws -> String {
        let supply = try await supply(of: offer, for: request)
        let isMP4 = offer.conversion.format == .hlsMP4
        let initialization = isMP4 ? folder + "init.mp4" : nil
        func entry(_ number: Int, _ seconds: Double) -> HLSPlaylist.Entry {
            HLSPlaylist.Entry(address: "\(folder)\(number).\(isMP4 ? "m4s" : "ts")", seconds: seconds)
        }
        if let cuts = supply.cuts {
            return HLSPlaylist.media(
                cuts.lengths.enumerated().map(entry), initialization: initialization, start: offer.start)
        }
        let (segments, hasEnded) = try await supply.liveSegments()
        return HLSPlaylist.media(
            segments.map { entry($0.number, $0.seconds) }, initialization: initialization,
            firstNumber: segments.first?.number ?? 0, hasEnded: hasEnded)
    }

    private func supply(of offer: Offer, for request: HTTPRequest) async throws -> SegmentSupply {
        let viewer = Viewer(id: offer.id, address: request.remote.address)
        if let known = touch(viewer, adding: nil) { return known }
        let (input, timeline) = try await offer.open()
        let conversion = offer.conversion
        let cuts = conversion.duration.map { Cuts(conversion, duration: $0, timeline: timeline) }
        let fresh = SegmentSupply(cuts: cuts, tasks: tasks) { [workshop, folder] first, deliver in
            let run = SegmentRun(
                conversion: conversion, input: input, cuts: cuts, first: first, workshop: workshop, folder: folder)
            try await run.produce(deliver)
        }
        let supply = touch(viewer, adding: fresh) ?? fresh
        let surplus = supplies.withLock { $0.dropLast(Workshop.streamLimit).map(\.viewer) }
        await drop { surplus.contains($0.viewer) }
        if supply === fresh { tasks.spawn { try await self.dropWhenIdle(fresh) } }
        return supply
    }

    /// Marks a viewer's supply as the latest in use, and returns it.
    private func touch(_ viewer: Viewer, adding fresh: SegmentSupply?) -> SegmentSupply? {
        supplies.withLock { supplies in
            guard let supply = supplies.first(where: { $0.viewer == viewer })?.supply ?? fresh else { return nil }
            supplies = supplies.filter { $0.viewer != viewer } + [(viewer, supply)]
            return supply
        }
    }

    private func dropWhenIdle(_ supply: SegmentSupply) async throws {
        while case let left = await Self.longestIdle - supply.idleTime, left > .zero { try await Task.sleep(for: left) }
        await drop { $0.supply === supply }
    }

    private func drop(where condition: @Sendable ((viewer: Viewer, supply: SegmentSupply)) -> Bool) async {
        let dropped = supplies.withLock { supplies in
            defer { supplies.removeAll(where: condition) }
            return supplies.filter(condition)
        }
        for entry in dropped { await entry.supply.close() }
    }
}
