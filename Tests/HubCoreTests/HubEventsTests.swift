import Testing

@testable import HubCore

@Suite struct HubEventsTests {
    @Test func theFirstListenerAndTheLastOnesLeavingAreTold() async throws {
        let events = HubEvents()
        var changes = events.listenerChanges().makeAsyncIterator()
        await changes.next()
        #expect(!events.hasListeners)

        let stream = events.subscribe()
        await changes.next()
        #expect(events.hasListeners)

        let reader = Task { for await _ in stream {} }
        reader.cancel()
        await changes.next()
        #expect(!events.hasListeners)
    }

    @Test func anEventIsEncodedOnceForAllListeners() async throws {
        let events = HubEvents()
        let streams = (0..<3).map { _ in events.subscribe() }
        events.send(.tokensChanged)
        var encodings = 0
        for stream in streams {
            let delivery = try #require(await stream.first { _ in true })
            let wire = delivery.wireForm { _ in
                encodings += 1
                return ("tokens", [1])
            }
            #expect(wire.name == "tokens")
        }
        #expect(encodings == 1)
    }
}
