import HearthBase
import HearthNet
import TestSupport
import Testing

@Suite struct ByteRangesTests {
    @Test(
        arguments: [
            (nil, .whole), ("bytes=0-", .parts([0..<100])), ("bytes=10-19", .parts([10..<20])),
            ("Bytes = 10 - 19", .parts([10..<20])), ("bytes=-30", .parts([70..<100])),
            ("bytes=-300", .parts([0..<100])),
            ("bytes=90-9223372036854775807", .parts([90..<100])), ("bytes=90-99999999999999999999", .parts([90..<100])),
            ("bytes=0-0,-1", .parts([0..<1, 99..<100])), ("bytes=0-0,200-", .parts([0..<1])),
            ("bytes=100-", .unsatisfiable), ("bytes=-0", .unsatisfiable),
            ("bytes=5-4", .whole), ("bytes=-", .whole), ("bytes=+1-", .whole), ("seconds=1-", .whole),
            ("bytes=", .whole),
        ] as [(String?, ByteRanges)])
    func reads(header: String?, expected: ByteRanges) {
        #expect(ByteRanges(header: header, size: 100) == expected)
    }

    @Test func neverReachesOutsideTheFile() {
        for bytes in mutations(of: Array("bytes=0-10,-5,20-".utf8)) {
            guard case .parts(let parts) = ByteRanges(header: String(decoding: bytes, as: UTF8.self), size: 25) else {
                continue
            }
            #expect(parts.allSatisfy { !$0.isEmpty && $0.lowerBound >= 0 && $0.upperBound <= 25 })
        }
    }
}

@Suite struct TextTests {
    @Test(arguments: [
        "43 61 66 c3a9 20 e282ac", "efbbbf 43 61 66 c3a9 20 e282ac", "43 61 66 e9 20 80",
        "fffe 4300 6100 6600 e900 2000 ac20", "feff 0043 0061 0066 00e9 0020 20ac",
        "4300 6100 6600 e900 2000 ac20", "0043 0061 0066 00e9 0020 20ac",
        "fffe0000 43000000 61000000 66000000 e9000000 20000000 ac200000",
    ])
    func everyUsualEncodingReadsTheSame(hex: String) {
        #expect(String(guessingEncodingOf: [UInt8](hex: hex)) == "Café €")
    }

    @Test func aDeclaredEncodingCountsOnlyWhenTheBytesAreNotUTF8() {
        #expect(String(guessingEncodingOf: [0xC4, 0xE0], declared: "windows-1251") == "Да")
        #expect(String(guessingEncodingOf: Array("é".utf8), declared: "windows-1251") == "é")
        #expect(String(guessingEncodingOf: [0xE9], declared: "no-such-thing") == "é")
    }

    @Test func escapesRoundTrip() {
        #expect("Tom & Jérry #1+/".percentEncoded == "Tom%20%26%20J%C3%A9rry%20%231%2B%2F")
        #expect("100% sure %4".percentDecoded == "100% sure %4")
        for text in mutations(of: Array("a %41 é/+".utf8)).map({ String(decoding: $0, as: UTF8.self) }) {
            #expect(text.percentEncoded.percentDecoded == text)
        }
    }

    @Test func controlsNeverReachATerminalOrAHeader() {
        #expect("a\u{1B}[2J\r\n\u{9B}b\u{202E}".printable == "a [2J   b ")
        #expect((["X": "a\r\nSet-Cookie: b"] as HTTPHeaders)["x"] == "a  Set-Cookie: b")
    }

    @Test(arguments: [("paly", "play"), ("volum", "volume"), ("DEVCIES", "devices"), ("dev", "devices"), ("xyz", nil)])
    func suggests(typed: String, expected: String?) {
        #expect(typed.closest(among: ["play", "pause", "volume", "devices"]) == expected)
    }

    @Test(arguments: [(2.6, 3), (.nan, 0), (.infinity, .max), (-1e300, .min)] as [(Double, Int)])
    func outsideNumbersDoNotTrap(number: Double, expected: Int) {
        #expect(Int(clamping: number) == expected)
    }
}

@Suite struct WaitingTests {
    @Test func aDeadlineCancelsTheWorkAndNamesWhoWasLate() async {
        await #expect(throws: Failure(.timeout, "The TV did not answer within 5 ms.")) {
            try await withDeadline(.milliseconds(5), waitingFor: "The TV") {
                await untilCancelled()
                try Task.checkCancellation()
            }
        }
    }

    @Test func cancellingOneWaiterLeavesTheOthers() async throws {
        let promise = Promise<Int>()
        let (leaver, stayer) = (Task { try await promise.value }, Task { try await promise.value })
        leaver.cancel()
        await #expect(throws: CancellationError.self) { try await leaver.value }
        promise.succeed(1)
        promise.succeed(2)
        #expect(try await [stayer.value, promise.value] == [1, 1])
    }
}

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
