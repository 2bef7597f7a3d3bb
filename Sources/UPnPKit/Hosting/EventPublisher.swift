import HearthBase
import HearthNet
import Synchronization

/// The two services that gather all their variables into one named LastChange.
package enum LastChangeFormat: String, Sendable {
    case transport = "urn:schemas-upnp-org:metadata-1-0/AVT/"
    case renderingControl = "urn:schemas-upnp-org:metadata-1-0/RCS/"
}

/// A service's variables, for its subscribers.
///
/// It keeps only the latest values, each with the revision that changed it. A subscriber is sent what is newer than
/// its last event, so a slow one costs no memory and misses no final value.
package final class EventPublisher: Sendable {
    private struct State {
        var values: [String: (value: any UPnPValue, revision: Int)] = [:]
        var revision = 0
    }

    /// These change all the time, and controllers poll them.
    private static let positions: Set = [
        "RelativeTimePosition", "AbsoluteTimePosition", "RelativeCounterPosition", "AbsoluteCounterPosition",
    ]

    let changes = Broadcast<Void>()
    let prepare: @Sendable () async -> Void
    private let lastChange: LastChangeFormat?
    private let state = Mutex(State())

    /// - Parameter prepare: Runs before each subscriber's first event, for values that are costly to find out.
    package init(lastChange: LastChangeFormat? = nil, prepare: @escaping @Sendable () async -> Void = {}) {
        self.lastChange = lastChange
        self.prepare = prepare
    }

    /// Sets variables, all in one event. Those that are unchanged or not evented are not sent.
    package func publish(_ values: [String: any UPnPValue]) {
        let isNews = state.withLock { state in
            let changed = values.filter { name, value in state.values[name]?.value.equals(value) != true }
            state.revision += 1
            for (name, value) in changed { state.values[name] = (value, state.revision) }
            return !Self.positions.isSuperset(of: changed.keys)
        }
        if isNews { changes.send(()) }
    }

    /// The body of a NOTIFY with what has changed since `revision`, or with everything for nil.
    func event(since revision: Int?, variables: [StateVariable]) -> (body: [UInt8], revision: Int)? {
        let now = state.withLock { $0 }
        var properties = variables.compactMap { variable -> (name: String, text: String)? in
            guard lastChange == nil ? variable.isEvented : !Self.positions.contains(variable.name) else { return nil }
            guard let entry = now.values[variable.name] else {
                return revision == nil && lastChange == nil ? (variable.name, variable.zero) : nil
            }
            return entry.revision > (revision ?? 0) ? (variable.name, entry.value.upnpText) : nil
        }
        guard !properties.isEmpty || revision == nil else { return nil }
        if let lastChange { properties = [("LastChange", Self.document(properties, in: lastChange))] }

        var writer = XMLWriter()
        writer.element("e:propertyset", ["xmlns:e": "urn:schemas-upnp-org:event-1-0"]) { writer in
            for (name, text) in properties { writer.element("e:property") { $0.element(name, text: text) } }
        }
        return (writer.bytes, now.revision)
    }

    private static func document(_ properties: [(name: String, text: String)], in format: LastChangeFormat) -> String {
        var writer = XMLWriter(declaration: false)
        writer.element("Event", ["xmlns": format.rawValue]) { writer in
            writer.element("InstanceID", ["val": "0"]) { writer in
                for (name, text) in properties {
                    writer.empty(name, ["channel": name == "Volume" || name == "Mute" ? "Master" : nil, "val": text])
                }
            }
        }
        return writer.string
    }
}

extension UPnPValue {
    fileprivate func equals(_ other: any UPnPValue) -> Bool { self == other as? Self }
}

extension StateVariable {
    /// Its value until one is published.
    fileprivate var zero: String { type == .string || type == .base64 ? "" : "0" }
}
