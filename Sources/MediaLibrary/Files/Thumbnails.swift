import FoundationEssentials
import Glibc
import HearthBase
import MediaModel
import Synchronization

/// JPEG thumbnails of covers, photos and videos, made when first asked for and kept in a bounded folder.
package final class Thumbnails: Sendable {
    package enum Size: String, CaseIterable, Codable, Sendable {
        /// DLNA's `JPEG_TN`.
        case small
        /// DLNA's `JPEG_SM`, and what cover grids show.
        case medium

        var box: PictureSize { self == .small ? PictureSize(160, 160) : PictureSize(640, 480) }
    }

    private let folder: String
    private let capacity: Int
    private let turns = AsyncLock(width: 2)
    /// The bytes in the folder; nil until they have been counted.
    private let used = Mutex<Int?>(nil)

    package init(folder: String, capacity: Int = 256 << 20) {
        self.folder = folder
        self.capacity = capacity
    }

    /// A picture for a file: a photo itself, a track's embedded cover, or a frame from early in a video.
    ///
    /// - Parameters:
    ///   - name: Stands for this version of this file, and must be usable as a file name.
    ///   - seconds: Where in a video the frame is taken.
    package func jpeg(of file: OpenFile, name: String, size: Size, at seconds: Double = 0) async throws -> [UInt8] {
        let path = "\(folder)/\(name)-\(file.modified)-\(file.size)-\(size.rawValue).jpg"
        if let kept = try await offload({ Self.load(path) }) { return kept }
        return try await turns.withLock {
            // Someone ahead in the line may have asked for the same picture.
            if let kept = try await offload({ Self.load(path) }) { return kept }
            let jpeg = try await Self.make(from: file, size: size, at: seconds)
            try await offload { self.keep(jpeg, at: path) }
            return jpeg
        }
    }

    private static func make(from file: OpenFile, size: Size, at seconds: Double) async throws -> [UInt8] {
        if try await offload({ try ImageHeader.read(using: file.read) }) != nil {
            return try await PhotoConversion.jpeg(of: file, within: size.box, quality: 85)
        }
        let jpeg = try await PhotoConversion.frame(of: .file(file), within: size.box, at: seconds)
        guard jpeg.isEmpty else { return jpeg }
        guard seconds > 0 else { throw Failure(.notFound, "The file has no picture.") }
        return try await make(from: file, size: size, at: 0)
    }

    private static func load(_ path: String) -> [UInt8]? {
        // One that is not there yet is made.
        guard let file = try? OpenFile(path: path), file.size > 0 else { return nil }
        futimens(file.descriptor, nil)  // Marks it as recently used.
        // One that cannot be read is made again.
        return try? file.read(at: 0, count: file.size)
    }

    /// A picture that cannot be kept, as on a full disk, is still served.
    private func keep(_ jpeg: [UInt8], at path: String) {
        do {
            try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true)
            try Data(jpeg).write(to: URL(filePath: path), options: .atomic)
        } catch {
            return Log.detail("A thumbnail was not kept in \(folder): \(error)")
        }
        used.withLock { used in
            if let known = used, known + jpeg.count <= capacity { used = known + jpeg.count } else { used = trim() }
        }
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
