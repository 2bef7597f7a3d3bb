import Hub

/// One command. Its parsing, help, completions and manual page all come from this declaration.
struct Command: Sendable {
    /// One word or several: `devices rename`.
    let name: String
    /// Its arguments as help shows them: `OLD NEW`, `[PATH]`, `KEY...`, `on|off`. Lower-case words are the only choices.
    let arguments: String
    let summary: String
    let options: [Option]
    /// Whole lines, without the leading `hearthcast`.
    let examples: [String]
    /// Throws a `Failure`; one of kind `invalid` is wrong usage. SIGINT and SIGTERM cancel it.
    let run: @Sendable (Invocation) async throws -> Void

    init(
        _ name: String, _ arguments: String = "", summary: String, options: [Option] = [], examples: [String] = [],
        run: @escaping @Sendable (Invocation) async throws -> Void
    ) {
        self.name = name
        self.arguments = arguments
        self.summary = summary
        self.options = options
        self.examples = examples
        self.run = run
    }

    var words: [String] { name.split(separator: " ").map(String.init) }
    var usage: String { arguments.isEmpty ? name : "\(name) \(arguments)" }
    var slots: [Slot] { arguments.split(separator: " ").map(Slot.init) }
}

/// A place for an argument, or for an option's value.
struct Slot {
    let label: String
    let isOptional: Bool
    let repeats: Bool

    init(_ text: Substring) {
        label = text.filter { !"[].".contains($0) }
        isOptional = text.hasPrefix("[")
        repeats = text.contains(".")
    }

    /// The words that may stand here, if only some may.
    var choices: [String]? { label == label.lowercased() ? label.split(separator: "|").map(String.init) : nil }
}

struct Option: Sendable {
    /// Without its dashes.
    let name: String
    /// What its value is called in help, or nil for a flag.
    let value: String?
    let short: Character?
    let help: String

    init(_ name: String, _ value: String? = nil, short: Character? = nil, help: String) {
        self.name = name
        self.value = value
        self.short = short
        self.help = help
    }

    var usage: String { (short.map { "-\($0), " } ?? "") + "--\(name)" + (value.map { " \($0)" } ?? "") }

    func isSpelled(_ word: some StringProtocol) -> Bool {
        word == "--\(name)" || short.map { word == "-\($0)" } == true
    }

    static let global = [
        Option("device", "NAME", short: "d", help: "A device's name, a unique part of it, its id or its address"),
        Option("json", help: "Print the result as JSON"),
        Option("interface", "NAME", help: "Use only this network interface (may be repeated)"),
        Option("state-dir", "DIR", help: "Keep state here instead of in the XDG folders"),
        Option("verbose", help: "Say more on standard error"),
        Option("help", short: "h", help: "Show help"),
    ]
}

/// The commands of one feature, under one heading in help, and what that feature adds to `serve`.
struct CommandGroup: Sendable {
    let title: String
    let commands: [Command]
    var serveOptions: [Option] = []
    var configure: @Sendable (Invocation, inout Hub.Options) throws -> Void = { _, _ in }
    /// Work that runs beside the hub under `serve`. It may return early; an error ends the hub.
    var besideHub: @Sendable (Invocation, Hub) async throws -> Void = { _, _ in }

    /// Those that `serve` is configured by.
    static let features: [CommandGroup] = [.remote, .playback, .household, .server, .renderer, .screens, .phone]
    static let all: [CommandGroup] = [.hub] + features + [.help]
}
