import HearthNet
import MediaLibrary

extension [RemoteApp] {
    /// The app that the user means: an id, a name in any case and spacing, or a unique part of one.
    func app(named wanted: String) throws -> RemoteApp {
        let name = Self.plain(wanted)
        let rules: [(RemoteApp) -> Bool] = [
            { $0.id == wanted },
            { $0.name.folded == wanted.folded },
            { !name.isEmpty && (Self.plain($0.name) == name || $0.id == "tvinput." + name) },
            { !name.isEmpty && Self.plain($0.name).contains(name) },
        ]
        let fitting = rules.lazy.map { filter($0) }.first { !$0.isEmpty } ?? []
        guard let app = fitting.first else {
            let guess = wanted.closest(among: map(\.name)).map { "Did you mean \($0)?" }
            throw Failure(.notFound, "No app is called \"\(wanted)\".", hint: guess ?? "`hearthcast apps` lists them.")
        }
        guard fitting.count == 1 else {
            let names = fitting.prefix(8).map { "\($0.name) (\($0.id))" }.joined(separator: ", ")
            throw Failure(.conflict, "More than one app fits: \(names).", hint: "Give more of its name, or its id.")
        }
        return app
    }

    private static func plain(_ name: String) -> String { name.folded.filter { $0.isLetter || $0.isNumber } }
}
