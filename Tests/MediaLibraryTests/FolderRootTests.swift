import FoundationEssentials
import HearthBase
import HearthStore
import MediaModel
import TestSupport
import Testing

@testable import MediaLibrary

@Suite struct FolderRootTests {
    private let folder: TemporaryFolder
    private let roots: FolderRoots
    private let root: String

    init() throws {
        folder = try TemporaryFolder()
        for name in ["root/Disc 10", "root/Disc 2/Inner", "root/.hidden/Inner", "root-other", "private/Inner"] {
            try folder.write(name + "/a.mp3", [])
        }
        root = try #require(folder.path.realPath) + "/root"
        try FileManager.default.createSymbolicLink(atPath: root + "/Link", withDestinationPath: "../private")
        roots = try LibrarySettings(store: Store(path: folder.path + "/state.db")).roots
        try roots.allow(root + "/")
    }

    @Test func foldersAreListedDownFromTheRoots() throws {
        #expect(try roots.choices(in: nil) == FolderChoices(path: nil, parent: nil, folders: [root]))
        let disc = root + "/Disc 2"
        #expect(try roots.choices(in: root) == .init(path: root, parent: nil, folders: [disc, root + "/Disc 10"]))
        #expect(try roots.choices(in: disc) == .init(path: disc, parent: root, folders: [disc + "/Inner"]))
        #expect(try roots.checked(disc + "/Inner") == disc + "/Inner")
    }

    @Test(arguments: [
        "/..", "/../private", "/Disc 2/../../private", "/Link", "/Link/Inner", "/.hidden", "/.hidden/Inner", "-other",
        "/Missing", "/Disc 10/a.mp3", "/Disc 2\0", "//Disc 2",
    ])
    func anythingElseGetsTheSameRefusal(ending: String) {
        #expect(#expect(throws: Failure.self) { try roots.checked(root + ending) }?.kind == .forbidden)
        let failure = #expect(throws: Failure.self) { try roots.choices(in: root + ending) }
        #expect(failure?.message == FolderRoots.refusal.message)
    }

    @Test func aRootIsARealFolderAndCanBeTakenBackAfterItHasGone() throws {
        #expect(throws: Failure.self) { try roots.allow(root + "/Disc 10/a.mp3") }
        try roots.allow(root + "/Link")
        try roots.allow(root)
        #expect(try roots.all() == [root, root.parentFolder + "/private"])
        try roots.disallow(root + "/Link")
        try FileManager.default.removeItem(atPath: root)
        try roots.disallow(root + "/")
        #expect(try roots.all() == [])
        #expect(throws: Failure.self) { try roots.disallow(root) }
    }
}
