import HearthBase
import HearthNet
import TestSupport
import Testing

@testable import MediaLibrary
@testable import MediaReading

struct ThumbnailTests {
    @Test func thumbnailFolderStaysWithinItsBound() async throws {
        let folder = try TemporaryFolder()
        let photo = folder.path + "/a.png"
        let make = ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "testsrc=s=900x300", "-frames:v", "1", photo]
        _ = try await ChildProcess.run(make, timeout: .seconds(60))
        let first = try await Thumbnails(folder: folder.path + "/one").jpeg(
            of: OpenFile(path: photo), name: "a", size: .small)
        #expect(try ImageHeader.read { Array(first.dropFirst($0).prefix($1)) }?.width == 160)
        let thumbnails = Thumbnails(folder: folder.path + "/cache", capacity: first.count * 3)
        for name in ["a", "b", "c", "d"] {
            _ = try await thumbnails.jpeg(of: OpenFile(path: photo), name: name, size: .small)
        }
        let kept = try FolderListing(path: folder.path + "/cache").entries.map { String($0.name.prefix(24)) }
        #expect(Set(kept) == Set(["c", "d"].map { Digest.sha256($0.utf8).prefix(12).hex }))
    }
}
