import HearthBase
import MediaModel

/// One ffmpeg, whose stream is cut into segments from some point on. It runs on across their ends, so that encoded
/// sound has no seams, and is held back by its pipe while nobody wants more.
struct SegmentRun: Sendable {
    struct Segment: Sendable {
        let number: Int
        let file: OpenFile
        /// From its key frame to the next segment's.
        let seconds: Double
        let initialization: [UInt8]?
    }

    private static let liveLength = 4.0
    private static let writeSize = 1 << 20

    let conversion: Conversion
    let input: MediaInput
    /// Nil for media without an end, which is cut every few seconds.
    let cuts: Cuts?
    let first: Int
    let workshop: Workshop
    let folder: String

    /// A segment that is being written.
    private struct Draft {
        let number: Int
        let time: Double
        let file: ScratchFile
        var unwritten: [UInt8] = []
        var hasPreamble = false
    }

    /// Returns at the media's end.
    func produce(_ deliver: (Segment) async throws -> Void) async throws {
        let slot = try await workshop.slot(encodesVideo: conversion.encodesVideo)
        defer { withExtendedLifetime(slot) {} }
        let start = cuts?.start(of: first) ?? 0
        var splitter: any Splitter =
            conversion.format == .hlsMP4
            ? FragmentSplitter() : TransportSplitter(near: start + FFmpegCall.timestampOffset)
        var draft = start == 0 ? Draft(number: first, time: 0, file: try await .make(in: folder)) : nil
        var latest = 0.0

        func add(_ bytes: [UInt8]) async throws {
            guard let number = draft?.number else { return }
            if draft?.hasPreamble == false { draft?.unwritten = splitter.preamble(ofSegment: number) }
            draft?.hasPreamble = true
            draft?.unwritten += bytes
            guard let current = draft, current.unwritten.count >= Self.writeSize || bytes.isEmpty else { return }
            draft?.unwritten = []
            try await current.file.append(current.unwritten)
        }

        /// Delivers the draft, and begins the next segment.
        func cut(at time: Double) async throws {
            try await add([])
            if let done = draft {
                let file = try await done.file.opened()
                let header = splitter.initialization
                try await deliver(
                    Segment(number: done.number, file: file, seconds: time - done.time, initialization: header))
            }
            let file = try await ScratchFile.make(in: folder)
            draft = Draft(number: draft.map { $0.number + 1 } ?? first, time: time, file: file)
        }

        // A copy is asked for early, and what comes before the wanted key frame is dropped.
        let aim = conversion.encodesVideo ? start : max(0, start - 1)
        try await workshop.run(conversion, reading: input, from: aim) { chunk in
            for piece in splitter.split(chunk) {
                switch piece {
                case .bytes(let bytes): try await add(bytes)
                case .entry(let clock):
                    latest = clock - FFmpegCall.timestampOffset
                    while isDue(latest, after: draft) { try await cut(at: latest) }
                }
            }
            return true
        }
        // Media that ends earlier than it said leaves its last segments empty.
        repeat { try await cut(at: latest + 1) } while (draft?.number ?? 0) < (cuts?.count ?? 0)
    }

    private func isDue(_ time: Double, after draft: Draft?) -> Bool {
        guard let cuts else { return time >= (draft?.time ?? 0) + Self.liveLength - 0.1 }
        return cuts.isPast(draft?.number ?? first - 1, time)
    }
}
