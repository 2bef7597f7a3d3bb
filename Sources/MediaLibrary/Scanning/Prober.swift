import HearthBase
import HearthStore
import MediaModel
import MediaReading

/// Fills in the length and size of videos after they are listed, since a probe takes a hundred times longer than
/// reading a track's tags does.
final class Prober: Sendable {
    /// Results are committed this many at a time, as each commit makes clients browse again.
    private static let batchSize = 16

    private let index: Index
    private let changed: @Sendable (Set<Int>) -> Void
    private let wakeUps = AsyncStream<Void>.makeStream(bufferingPolicy: .bufferingNewest(1))

    init(index: Index, changed: @escaping @Sendable (Set<Int>) -> Void) {
        self.index = index
        self.changed = changed
    }

    func wake() { wakeUps.continuation.yield() }

    func run() async {
        var lastComplaint: Failure?
        for await _ in wakeUps.stream {
            do {
                let probe = MediaProbe()
                while try await probeBatch(by: probe) {}
            } catch let error as StoreError where error.cause == .damaged {
                index.damage.send(())
            } catch {
                let failure = Failure(error)
                guard !Task.isCancelled, exchange(&lastComplaint, with: failure) != failure else { continue }
                Log.complain("Videos are listed without their length for now. \(failure)")
            }
        }
    }

    /// False if there was nothing left to do.
    private func probeBatch(by probe: MediaProbe) async throws -> Bool {
        var probed: [FileRecord] = []
        for file in try await offload({ [index] in try index.inspect(Self.waiting) }) {
            probed.append(try await completed(file, by: probe))
        }
        guard !probed.isEmpty else { return false }
        let touched = try await offload { [index, probed] in
            try index.update { writer in for file in probed { try writer.applyProbe(of: file) } }
        }
        changed(touched)
        return true
    }

    private func completed(_ record: FileRecord, by probe: MediaProbe) async throws -> FileRecord {
        var file = record
        // A file that has gone or become unreadable is left to the next scan.
        guard let type = MediaType(path: file.name),
            let opened = try? await OpenFile.opening(shared: record.path)
        else { return file }
        do {
            let found = try await StreamProbe.complete(file.details, of: opened, by: probe)
            file.details = found.details
            if let form = found.soundForm { file = try await asSound(file, form: form) }
        } catch let failure as Failure where failure.kind == .invalid || failure.kind == .refused {
            file.modified = opened.modified
            file.skip(because: Failure.damaged(type).message)
            await file.complain()
        } catch let failure as Failure where [.timeout, .limit, .unavailable].contains(failure.kind) {
            Log.detail("\(file.path) stays listed without its length. \(failure)")
        } catch is DecodingError {}
        return file
    }

    /// The file as a track, if its sound can be decoded.
    private func asSound(_ video: FileRecord, form: String) async throws -> FileRecord {
        var track = video
        track.kind = .audio
        track.form = form
        guard case .success(let details) = try await TagReaders().read([track.request]).first else { return video }
        track.details = details
        return track
    }

    private static func waiting(in database: Database) throws -> [FileRecord] {
        try database.rows(
            """
            SELECT file.id, path, name, file.kind, size, stamp, added, cover, subtitles
            FROM file JOIN collection ON collection.id = folder
            WHERE needsProbe LIMIT ?
            """, batchSize
        ) { row in
            FileRecord(
                id: row.int(0), folder: row.text(1), name: row.text(2),
                kind: ObjectKind(rawValue: row.int(3)) ?? .video,
                size: row.int(4), stamp: row.int(5), added: row.int(6),
                beside: Beside(cover: row.optionalInt(7), subtitles: row.optionalText(8)), isKnown: true)
        }
    }
}
