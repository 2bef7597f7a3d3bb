import FoundationEssentials
import Glibc
import HearthBase
import MediaModel
import MediaReading
import Synchronization

/// JPEG thumbnails of covers, photos and videos, made when first asked for and kept in a bounded folder.
package final class Thumbnails: Sendable {
    package enum Size: String, CaseIterable, Codable, Sendable {
        /// DLNA's `JPEG_TN`.
        case small
        /// DLNA's `JPEG_SM`, and what cover grids show.
        case medium
        /// What the app's viewer shows.
        case large

        var box: PictureSize {
            switch self {
            case .small: PictureSize(160, 160)
            case .medium: PictureSize(640, 480)
            case .large: PictureSize(2048, 2048)
            }
        }
    }

    private let folder: String
    private let capacity: Int
    /// Finds the front cover among a file's pictures.
    private let probe = MediaProbe()
    private let turns = AsyncLock(width: 2)
    /// Whoever asks for a picture that is being made waits for that one.
    private let making = KeyedLock()
    /// The latest outcomes that the folder does not hold: files without a picture, and pictures that found no room.
    private let unkept = Mutex(RecentValues<Result<[UInt8], Failure>>(capacity: 64, lifetime: .seconds(600)))
    /// The bytes in the folder; nil until they have been counted.
    private let used = Mutex<Int?>(nil)

    package init(folder: String, capacity: Int = 256 << 20) {
        self.folder = folder
        self.capacity = capacity
    }

    /// A picture for a file: a photo itself, an embedded cover, or a frame from early in a video.
    ///
    /// - Parameters:
    ///   - name: Stands for the file.
    ///   - seconds: Where in a video the frame is taken.
    package func jpeg(of file: OpenFile, name: String, size: Size, at seconds: Double = 0) async throws -> [UInt8] {
        let key = Digest.sha256(name.utf8).prefix(12).hex
        let path = "\(folder)/\(key)-\(file.modified)-\(file.size)-\(size.rawValue).jpg"
        let disk = Disk.holding(folder)
        return try await making.withLock(on: path) {
            if let outcome = unkept.withLock({ $0[path] }) { return try outcome.get() }
            if let kept = try await disk.run({ Self.load(path) }) { return kept }
            do {
                let jpeg = try await turns.withLock { try await make(from: file, size: size, at: seconds) }
                if try await !disk.run({ self.keep(jpeg, at: path) }) { unkept.withLock { $0[path] = .success(jpeg) } }
                return jpeg
            } catch let failure as Failure where [.notFound, .refused, .invalid].contains(failure.kind) {
                unkept.withLock { $0[path] = .failure(failure) }
                throw failure
            }
        }
    }

    private func make(from file: OpenFile, size: Size, at seconds: Double) async throws -> [UInt8] {
        if try await file.disk.run({ try ImageHeader.read(using: file.read) }) != nil {
            return try await PhotoConversion.jpeg(of: file, within: size.box, quality: 85)
        }
        let report = try await probe.report(on: .file(file), withTimeline: false)
        if let cover = report.cover {
            return try await PhotoConversion.frame(of: .file(file), stream: cover, within: size.box)
        }
        for time in seconds > 0 ? [seconds, 0] : [0] where report.info.video != nil {
            let jpeg = try await PhotoConversion.frame(of: .file(file), within: size.box, at: time)
            if !jpeg.isEmpty { return jpeg }
        }
        throw Failure(.notFound, "The file has no picture.")
    }

    private static func load(_ path: String) -> [UInt8]? {
        // One that is not there yet is made.
        guard let file = try? OpenFile(path: path), file.size > 0 else { return nil }
        futimens(file.descriptor, nil)  // Marks it as recently used.
        // One that cannot be read is made again.
        return try? file.read(at: 0, count: file.size)
    }

    /// False if it cannot be kept, as on a full disk.
    private func keep(_ jpeg: [UInt8], at path: String) -> Bool {
        do {
            try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true)
            try Data(jpeg).write(to: URL(filePath: path), options: .atomic)
        } catch {
            Log.detail("A thumbnail was not kept in \(folder): \(error)")
            return false
        }
        used.withLock { used in
            if let known = used, known + jpeg.count <= capacity { used = known + jpeg.count } else { used = trim() }
        }
        return true
    }

    /// Counts the folder and, if it is over its bound, deletes the least recently used quarter.
    private func trim() -> Int {
        // If the folder has just been cleared away, there is nothing to trim.
        let files = (try? FolderListing(path: folder))?.entries ?? []
        var total = files.reduce(0) { $0 + $1.size }
        guard total > capacity else { return total }
        for file in files.sorted(by: { $0.changed < $1.changed }) where total > capacity / 4 * 3 {
            if unlink(folder.appending(component: file.name)) == 0 { total -= file.size }
        }
        return total
    }
}
