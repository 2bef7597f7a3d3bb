import HearthBase

/// hearthcast(1), in roff.
enum ManualPage {
    static var text: String {
        var lines = [
            ".TH HEARTHCAST 1 \"\" \"\(Product.name) \(Product.version)\"",
            ".SH NAME", "hearthcast \\- " + Help.tagline.lowercased().dropLast(),
            ".SH SYNOPSIS", ".B hearthcast", ".I COMMAND", ".RI [ OPTIONS ]",
            ".SH OPTIONS", "Every command takes these.",
        ]
        lines += Option.global.flatMap(entry)
        for group in CommandGroup.all where !group.commands.isEmpty {
            lines += [".SH \(group.title.uppercased())"] + group.commands.flatMap(entry)
        }
        lines += [
            ".SH EXIT STATUS", "0 on success, 1 on failure, 2 on wrong usage.",
            ".SH FILES",
            ".TP", "$XDG_STATE_HOME/hearthcast", "Devices, queues, playlists and paired browsers.",
            ".TP", "$XDG_CACHE_HOME/hearthcast", "The library's index and thumbnails, which can be made again.",
        ]
        return lines.joined(separator: "\n") + "\n"
    }

    private static func entry(for command: Command) -> [String] {
        let examples = command.examples.flatMap { [".br", escaped("$ hearthcast \($0)")] }
        return [".TP", "\\fB\(escaped(command.usage))\\fR", escaped(command.summary) + "."] + examples
            + (command.options.isEmpty ? [] : [".RS"] + command.options.flatMap(entry) + [".RE"])
    }

    private static func entry(for option: Option) -> [String] {
        [".TP", "\\fB\(escaped(option.usage))\\fR", escaped(option.help) + "."]
    }

    private static func escaped(_ text: String) -> String {
        let special: [Character: String] = ["\\": "\\e", "-": "\\-", "'": "\\(aq", "`": "\\(ga", "~": "\\(ti"]
        return "\\&" + text.map { special[$0] ?? String($0) }.joined()
    }
}
