import HearthNet
import MediaLibrary

extension Array {
    /// The element with that name, in any case, or else the only one whose name contains it.
    func one(
        called wanted: String, what: String, listedBy command: String, name: (Element) -> String,
        hasID: (Element) -> Bool = { _ in false }
    ) throws -> Element {
        if let exact = first(where: { name($0).folded == wanted.folded }) ?? first(where: hasID) { return exact }
        let partial = filter { name($0).folded.contains(wanted.folded) }
        if partial.count == 1 { return partial[0] }
        guard partial.isEmpty else {
            throw Failure(
                .conflict, "More than one \(what) fits: \(partial.prefix(8).map(name).joined(separator: ", ")).",
                hint: "Give more of its name.")
        }
        let guess = wanted.closest(among: map(name)).map { "Did you mean \($0)?" }
        throw Failure(
            .notFound, "No \(what) is called \"\(wanted)\".", hint: guess ?? "`hearthcast \(command)` lists them.")
    }
}

extension Array where Element: Sendable {
    /// `map`, with all elements at work at once.
    func concurrentMap<Value: Sendable>(_ transform: @escaping @Sendable (Element) async -> Value) async -> [Value] {
        await withTaskGroup(of: (Int, Value).self) { group in
            for (index, element) in enumerated() { group.addTask { (index, await transform(element)) } }
            return await group.reduce(into: []) { $0.append($1) }.sorted { $0.0 < $1.0 }.map(\.1)
        }
    }
}
