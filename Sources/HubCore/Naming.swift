import HearthBase
import HearthStore

extension Array {
    /// The element that the user means: the only one that meets the first of `rules` that any meets.
    ///
    /// - Parameters:
    ///   - command: The command that lists them all.
    ///   - id: Shown beside each name when several fit.
    package func one(
        called wanted: String, what: String, listedBy command: String, name: (Element) -> String,
        id: ((Element) -> String)? = nil, rules: [(Element) -> Bool]
    ) throws -> Element {
        let fitting = rules.lazy.map { filter($0) }.first { !$0.isEmpty } ?? []
        guard let element = fitting.first else {
            let guess = wanted.suggestion(among: map(name))
            throw Failure(
                .notFound, "No \(what) is called \"\(wanted)\".", hint: guess ?? "`hearthcast \(command)` lists them.")
        }
        guard fitting.count == 1 else {
            let names = fitting.prefix(8).map { element in name(element) + (id.map { " (\($0(element)))" } ?? "") }
            throw Failure(
                .conflict, "More than one \(what) fits: \(names.joined(separator: ", ")).",
                hint: id == nil ? "Give more of its name." : "Give more of its name, or its id.")
        }
        return element
    }

    /// The first element with that name, in any case, or else the only one whose name contains it.
    package func one(
        called wanted: String, what: String, listedBy command: String, name: @escaping (Element) -> String,
        hasID: (Element) -> Bool = { _ in false }
    ) throws -> Element {
        let key = wanted.folded
        return try first { name($0).folded == key } ?? first(where: hasID)
            ?? one(
                called: wanted, what: what, listedBy: command, name: name, rules: [{ name($0).folded.contains(key) }])
    }
}

extension String {
    /// A name that someone has chosen for a `thing`, as one line.
    package func asName(of thing: String) throws(Failure) -> String {
        guard let name = printable.trimmed.nonEmpty, name.count <= 100 else {
            throw Failure(.invalid, "A \(thing)'s name must have 1 to 100 characters.")
        }
        return name
    }
}
