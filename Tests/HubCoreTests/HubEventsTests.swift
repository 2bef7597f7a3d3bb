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
}
