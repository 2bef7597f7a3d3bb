import Dispatch
import FoundationEssentials
import Synchronization
import TestSupport
import Testing

@testable import HearthBase

@Suite struct DiskTests {
    /// A disk whose every call waits while it is hung.
    private final class Share: Sendable {
        let begun = Atomic(0)
        private let gate = DispatchGroup()

        func hang() { gate.enter() }
        func wake() { gate.leave() }

        @Sendable func call() {
            begun.add(1, ordering: .relaxed)
            gate.wait()
        }

        func disk() -> Disk {
            var patience = DiskHealth.Patience()
            patience.suspicion = .milliseconds(20)
            patience.question = .milliseconds(300)
            return Disk(mountPoint: "/nas", patience: patience) { [gate] in gate.wait() }
        }
    }

    @Test func aHungDiskFailsItsCallersOnFewThreadsAndComesBack() async throws {
        let share = Share()
        let disk = share.disk()
        share.hang()
        let failures = await Array(0..<50).concurrentMap { number -> Failure? in
            await #expect(throws: Failure.self) {
                switch number {
                case 0: try await disk.attend { await untilCancelled() }
                case 1: try await offload { try disk.runBlocking(share.call) }
                default: try await disk.run(share.call)
                }
            }
        }
        #expect(failures.allSatisfy { $0?.kind == .unavailable && $0?.message == "The disk at /nas does not answer." })
        #expect(disk.isAway)
        await #expect(throws: disk.absence) { try await disk.check() }

        async let patient = disk.run(awaitingReturn: true) { "read" }
        share.wake()
        #expect(try await patient == "read")
        try await eventually("the disk is back") { !disk.isAway }
        try await disk.check()
        // The calls that were still waiting for a thread were dropped with their callers.
        #expect(share.begun.load(ordering: .relaxed) == DiskHealth.threadLimit)
    }

    @Test func aLongCallAloneDoesNotMakeADiskAway() {
        let start = ContinuousClock.now
        var health = DiskHealth(patience: .init())
        health.begin(1, at: start)
        _ = health.takeThread(at: start)
        let questions = [0.5, 1, 2].map { health.startsQuestion(at: start + .seconds($0)) }
        #expect(questions == [false, true, false])
        #expect(health.isAway(at: start + .seconds(5)))
        health.noteAnswer(at: start + .seconds(2))
        #expect(!health.isAway(at: start + .seconds(600)))
    }

    /// A local disk answers the question from memory, however dead it is.
    @Test func aDiskWhoseThreadsAreAllStuckIsAway() {
        let start = ContinuousClock.now
        var health = DiskHealth(patience: .init())
        while health.takeThread(at: start) {}
        #expect(!health.isAway(at: start + .seconds(19)))
        #expect(health.isAway(at: start + .seconds(20)))
        health.releaseThread()
        #expect(!health.isAway(at: start + .seconds(21)))
    }

    @Test func aPathBelongsToItsDeepestMountAndARemountIsANewDisk() {
        let table =
            "1 0 8:1 / / rw - ext4\n7 1 0:5 / /mnt/my\\040nas rw - nfs\n8 7 0:6 / /mnt/my\\040nas/usb rw - vfat\n"
        let mounts = Mounts(table: table, following: nil)
        let paths = ["/mnt/my nas/usb/a", "/mnt/my nas/usb2", "/mnt/my"]
        #expect(paths.map { mounts.disk(holding: $0).mountPoint } == ["/mnt/my nas/usb", "/mnt/my nas", "/"])
        let later = Mounts(table: table.replacing("8 7", with: "9 7"), following: mounts)
        #expect(paths.map { later.disk(holding: $0) === mounts.disk(holding: $0) } == [false, true, true])
    }

    @Test func linksAreFollowedAsTheSystemFollowsThem() async throws {
        let folder = try TemporaryFolder()
        let root = try await folder.path.resolvingLinks()
        try folder.write("a/b/file", [])
        for (link, target) in ["near": "a/b", "far": root + "/near/..", "loop": "loop", "out": "/proc/self/.."] {
            try FileManager.default.createSymbolicLink(atPath: "\(root)/\(link)", withDestinationPath: target)
        }
        #expect(try await "\(root)/far/./b//file".resolvingLinks() == root + "/a/b/file")
        #expect("\(root)/out".realPath == "/proc")
        for (name, kind) in [("loop", Failure.Kind.invalid), ("near/none", .notFound), ("near/file/x", .notFound)] {
            let failure = await #expect(throws: Failure.self) { try await "\(root)/\(name)".resolvingLinks() }
            #expect(failure?.kind == kind)
        }
    }
}
