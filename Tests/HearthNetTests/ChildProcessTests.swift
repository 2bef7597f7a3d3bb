import HearthBase
import HearthNet
import TestSupport
import Testing

@Suite struct ChildProcessTests {
    @Test func argumentsAreNotInterpretedAndFilesArePassedByNumber() async throws {
        let folder = try TemporaryFolder()
        let file = try OpenFile(path: folder.write("a", "inside".utf8))
        let printed = try await ChildProcess.run(
            ["sh", "-c", "printf %s \"$0\"; cat <&3", "$HOME;"], passing: [file], timeout: .seconds(30))
        #expect(String(decoding: printed, as: UTF8.self) == "$HOME;inside")
    }

    @Test(arguments: [
        (["sh", "-c", "echo early >&2; echo broken >&2; exit 3"], "sh failed: broken"),
        (["no-such-program"], "no-such-program is not installed."),
    ])
    func failuresSayWhy(arguments: [String], message: String) async {
        let failure = await #expect(throws: Failure.self) {
            try await ChildProcess.run(arguments, timeout: .seconds(30))
        }
        #expect(failure?.message == message)
    }

    @Test func aStoppedChildIsReaped() async throws {
        let child = try ChildProcess(["sleep", "1000"])
        child.stop()
        #expect(try await child.status == 128 + 9)
    }
}
