import HearthBase

/// A command line, understood.
struct ParsedLine {
    /// Nil if none was named.
    var command: Command?
    var arguments: [String] = []
    /// Each option's values in order; a flag has an empty one.
    var options: [String: [String]] = [:]

    /// Options may stand anywhere, as `--name value` or `--name=value`. After `--` everything is an argument.
    init(_ words: [String], commands: [Command]) throws(Failure) {
        var rest = words[...]
        while let word = rest.popFirst() {
            if word == "--" {
                arguments += rest
                break
            } else if word.hasPrefix("-"), word.dropFirst().first.map({ $0.isLetter || $0 == "-" }) == true {
                try takeOption(word, from: &rest)
            } else {
                try takeWord(word, among: commands)
            }
        }
        if command == nil, let stem = named.first, options["help"] == nil {
            let choices = commands.filter { $0.words.first == stem }.map { $0.words.dropFirst().joined(separator: " ") }
            throw Failure(.invalid, "`\(stem)` needs one of: \(choices.joined(separator: ", ")).")
        }
        if options["help"] == nil, let command { try check(command, among: commands) }
    }

    /// The words that named the command, or the start of one.
    private(set) var named: [String] = []

    private mutating func takeWord(_ word: String, among commands: [Command]) throws(Failure) {
        let longer = named + [word.lowercased()]
        if arguments.isEmpty, commands.contains(where: { $0.words.starts(with: longer) }) {
            named = longer
            command = commands.first { $0.words == longer }
        } else if command != nil {
            arguments.append(word)
        } else {
            throw unknown(word, among: commands)
        }
    }

    private func unknown(_ word: String, among commands: [Command]) -> Failure {
        let next = commands.filter { $0.words.starts(with: named) }.compactMap { $0.words.dropFirst(named.count).first }
        let guess = word.closest(among: next).map { "Did you mean `\((named + [$0]).joined(separator: " "))`?" }
        let help = "`\((["hearthcast"] + named).joined(separator: " ")) --help` lists them."
        return Failure(
            .invalid, "There is no command `\((named + [word]).joined(separator: " "))`.", hint: guess ?? help)
    }

    private mutating func takeOption(_ word: String, from rest: inout ArraySlice<String>) throws(Failure) {
        let (spelling, attached) =
            word.split(once: "=").map { ($0.before, Optional(String($0.after))) } ?? (word[...], nil)
        let known = Option.global + (command?.options ?? [])
        guard let option = known.first(where: { $0.isSpelled(spelling) })
        else {
            let guess = spelling.suggestion(among: known.map { "--\($0.name)" })
            throw Failure(.invalid, "There is no option \(spelling) here.", hint: guess ?? "--help lists the options.")
        }
        guard let label = option.value else {
            guard attached == nil else { throw Failure(.invalid, "--\(option.name) takes no value.") }
            return options[option.name, default: []].append("")
        }
        guard let value = attached ?? rest.popFirst() else {
            throw Failure(.invalid, "--\(option.name) needs a value: \(label).")
        }
        options[option.name, default: []].append(try Self.checked(value, in: Slot(label[...])))
    }

    private mutating func check(_ command: Command, among commands: [Command]) throws(Failure) {
        let slots = command.slots
        let usage = "Usage: hearthcast \(command.usage)"
        if let missing = slots.filter({ !$0.isOptional }).dropFirst(arguments.count).first {
            throw Failure(.invalid, "`\(command.name)` needs \(missing.label).", hint: usage)
        }
        if !slots.contains(where: \.repeats), let extra = arguments.dropFirst(slots.count).first {
            if slots.isEmpty, commands.count(where: { $0.words.starts(with: named) }) > 1 {
                throw unknown(extra, among: commands)
            }
            throw Failure(.invalid, "`\(command.name)` does not take \"\(extra)\".", hint: usage)
        }
        for (index, slot) in zip(arguments.indices, slots) {
            arguments[index] = try Self.checked(arguments[index], in: slot)
        }
    }

    private static func checked(_ value: String, in slot: Slot) throws(Failure) -> String {
        guard let choices = slot.choices else { return value }
        guard choices.contains(value.lowercased()) else {
            let guess = value.suggestion(among: choices)
            throw Failure(.invalid, "\"\(value)\" is not one of: \(choices.joined(separator: ", ")).", hint: guess)
        }
        return value.lowercased()
    }
}
