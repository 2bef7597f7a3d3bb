import FoundationEssentials
import Glibc
import TestSupport
import Testing

/// A parser under test: `read` takes any bytes and must return, and it traps if a rule that it checks is broken.
struct FuzzTarget: Sendable, CustomTestStringConvertible {
    let name: String
    /// Valid inputs to start from.
    let seeds: [[UInt8]]
    let read: @Sendable ([UInt8]) throws -> Void

    init(_ name: String, seeds: [[UInt8]], read: @escaping @Sendable ([UInt8]) throws -> Void) {
        self.name = name
        self.seeds = seeds
        self.read = read
    }

    init(_ name: String, texts: String..., read: @escaping @Sendable ([UInt8], String) throws -> Void) {
        self.init(name, seeds: texts.map { Array($0.utf8) }) { try read($0, String(decoding: $0, as: UTF8.self)) }
    }

    var testDescription: String { name }
}

@Suite struct FuzzTests {
    /// The quick form, for CI. An input on which `make fuzz` finds a fault becomes a row in that parser's own tests.
    @Test(arguments: FuzzTarget.all) func seedsAreValidAndDamageIsSurvived(target: FuzzTarget) {
        for seed in target.seeds {
            #expect(throws: Never.self) { try target.read(seed) }
            for damaged in mutations(of: seed, count: 200) { try? target.read(damaged) }
        }
    }

    #if FUZZING
        /// Hands the process to libFuzzer. `scripts/fuzz` sets the target's name, the corpus and the options.
        @Test func underLibFuzzer() throws {
            let words = try #require(ProcessInfo.processInfo.environment["HEARTHCAST_FUZZ"]).split(separator: " ")
            for (index, seed) in try #require(chosen).seeds.enumerated() {
                try Data(seed).write(to: URL(filePath: "\(words[1])/seed-\(index)"))
            }
            var count = Int32(words.count)
            var pointers = words.map { strdup(String($0)) } + [nil]
            pointers.withUnsafeMutableBufferPointer { buffer in
                var arguments = buffer.baseAddress
                _ = runDriver(&count, &arguments) { bytes, size in
                    try? chosen?.read(Array(UnsafeBufferPointer(start: bytes, count: size)))
                    return 0
                }
            }
        }
    #endif
}

#if FUZZING
    private let chosen = FuzzTarget.all.first {
        ProcessInfo.processInfo.environment["HEARTHCAST_FUZZ"]?.hasPrefix($0.name + " ") == true
    }

    @_silgen_name("LLVMFuzzerRunDriver")
    private func runDriver(
        _ count: UnsafeMutablePointer<Int32>,
        _ arguments: UnsafeMutablePointer<UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>?>,
        _ test: @convention(c) (UnsafePointer<UInt8>?, Int) -> Int32
    ) -> Int32
#endif
