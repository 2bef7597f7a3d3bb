import HearthStore
import HubCore

extension [RemoteApp] {
    /// The app that the user means: an id, a name in any case and spacing, or a unique part of one.
    func app(named wanted: String) throws -> RemoteApp {
        let name = Self.plain(wanted)
        let rules: [(RemoteApp) -> Bool] = [
            { $0.id == wanted },
            { $0.name.folded == wanted.folded },
            { !name.isEmpty && (Self.plain($0.name) == name || $0.isInput && $0.id.hasSuffix("." + name)) },
            { !name.isEmpty && Self.plain($0.name).contains(name) },
        ]
        return try one(called: wanted, what: "app", listedBy: "apps", name: \.name, id: \.id, rules: rules)
    }

    private static func plain(_ name: String) -> String { name.folded.filter { $0.isLetter || $0.isNumber } }
}
