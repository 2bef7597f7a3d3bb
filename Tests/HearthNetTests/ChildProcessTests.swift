import Glibc
import HearthBase
import HearthNet
import TestSupport
import Testing

@Suite struct ChildProcessTests {
    @Test func argumentsAreNotInterpretedAndNoFileIsInherited() async throws {
        let inheritable = open("/dev/null", O_RDONLY)
        defer { close(inheritable) }
        let printed = try await ChildProcess.run(
            ["sh", "-c", "printf %s \"$0\"; ls /proc/$$/fd", "$HOME;"], timeout: .seconds(30))
        #expect(String(decoding: printed, as: UTF8.self) == "$HOME;0\n1\n2\n")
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
