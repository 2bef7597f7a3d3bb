import Glibc
import HearthBase

/// What `--help` prints.
enum Help {
    static let tagline = "Every TV, speaker and screen in a home, from one command and any browser."

    static func show(for words: [String], among commands: [Command]) {
        writeAll((words.isEmpty ? overview : page(for: words, among: commands)) + "\n", to: STDOUT_FILENO)
    }

    private static var overview: String {
        let groups = CommandGroup.all.filter { !$0.commands.isEmpty }.map { group in
            // A command's variants are shown by its own help.
            let heads = group.commands.filter { command in
                group.commands.first { $0.words.first == command.words.first }?.name == command.name
            }
            return section(group.title, heads.map { [$0.usage, $0.summary] })
        }
        let parts = [tagline, "Usage: hearthcast COMMAND [OPTIONS]"] + groups
        return
            (parts + [
                section("Options", rows(Option.global)), "`hearthcast COMMAND --help` gives more, with examples.",
            ]).joined(separator: "\n\n")
    }

    /// The page for a command, or for the first word of several.
    private static func page(for words: [String], among commands: [Command]) -> String {
        let family = commands.filter { $0.words.starts(with: words) }
        let command = family.first { $0.words == words }
        let parts = [
            command.map { "\($0.summary).\n\nUsage: hearthcast \($0.usage) [OPTIONS]" } ?? "",
            section("Commands", family.filter { $0.words != words }.map { [$0.usage, $0.summary] }),
            section("Options", rows((command?.options ?? []) + Option.global)),
            section("Examples", family.flatMap(\.examples).map { ["hearthcast \($0)"] }),
        ]
        return parts.filter { !$0.isEmpty }.joined(separator: "\n\n")
    }

    private static func rows(_ options: [Option]) -> [[String]] {
        options.map { [$0.usage, $0.help] }
    }

    private static func section(_ title: String, _ rows: [[String]]) -> String {
        rows.isEmpty ? "" : ([title + ":"] + table(rows).map { "  " + $0 }).joined(separator: "\n")
    }
}
