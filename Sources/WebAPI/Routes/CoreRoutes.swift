import HearthBase
import HearthNet
import Hub
import HubCore

extension API {
    static let core: [any AnyOperation] = [describeHub, diagnose, events, openAPI]

    package struct HubDescription: Message {
        package let name: String
        package let version: String
        /// The addresses that it uses, loopback apart.
        package let addresses: [String]
    }

    package static let describeHub = Operation<Nothing, HubDescription>("GET /hub", "Describe the hub") { _, call in
        let core = call.hub.core
        return HubDescription(
            name: core.options.name, version: Product.version, addresses: core.network.lan.map { "\($0.address)" })
    }

    package static let diagnose = Operation<Nothing, [Finding]>(
        "POST /diagnosis", "Look for reasons why nothing is found or heard"
    ) { _, call in
        await call.hub.diagnose()
    }

    static let events = RawOperation<Nothing>(
        "GET /events", "Follow every change, as named server-sent events", gives: "text/event-stream"
    ) { _, call in
        // Subscribed before the reply starts, so that nothing is missed between connecting and a first read of the state.
        let events = call.hub.core.events.subscribe()
        return .eventStream(for: call) { send in
            for await event in events {
                guard let wire = attempt("Encoding an event", { try event.wireForm(by: Events.wireForm) }) else {
                    continue
                }
                try await send(wire.name, wire.json)
            }
        }
    }

    static let openAPI = RawOperation<Nothing>(
        "GET /openapi.json", "Describe this API", gives: "application/json", access: .open
    ) { _, _ in
        .json(try JSON.encode(OpenAPI.document(for: all)))
    }
}
