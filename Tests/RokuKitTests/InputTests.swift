import HearthBase
import TestSupport
import Testing

@testable import RokuKit

@Suite(.sealedNetwork, .timeLimit(.minutes(1))) struct InputTests {
    @Test func concurrentWordsDoNotInterleave() async throws {
        try await withRoku { tv, client throws in
            let words = ["aaaaaaaa", "bbbbbbbb", "cccccccc"]
            try await withThrowingDiscardingTaskGroup { group in
                for word in words { group.addTask { try await client.type(word) } }
            }
            let typed = String(await tv.keys.compactMap(\.last))
            #expect(typed.count == 24 && words.allSatisfy { typed.contains($0) })
        }
    }

    @Test func aHeldKeyIsReleasedOnCancellationAndOnANewConnection() async throws {
        try await withRoku { tv, client throws in
            try await running({ try await client.hold(.select) { await untilCancelled() } }) {
                try await eventually("the key is down") { await tv.model.heldKeys == ["Select"] }
                try await tv.obey("hang-up")
            }
            #expect(await tv.model.heldKeys.isEmpty)
            try await tv.obey("cut-after-keys", "1")
            await #expect(throws: RokuFailure.unconfirmed) { try await client.hold(.select) {} }
            #expect(await tv.model.heldKeys.isEmpty)
        }
    }

    @Test func editsTheOpenTextField() async throws {
        try await withRoku("press search") { tv, client throws in
            try await client.type("Привет ")
            try await client.type("世界")
            #expect(try await tv.fact("text") == "Привет 世界")
            try await client.setText(String(repeating: "😀", count: 75))
            let tooLong = await #expect(throws: Failure.self) { try await client.type("x") }
            #expect(tooLong?.message.contains("75") == true)
            try await client.press([.enter])
            await #expect(throws: Failure.self) { try await client.setText("x") }
        }
    }
}
