import Glibc
import HearthBase

extension Command {
    static let help = Command(
        "help", "[COMMAND]...", summary: "Show help for a command",
        options: [Option("manual", help: "Print the manual page, in roff")], examples: ["help play"]
    ) {
        invocation in
        guard !invocation.has("manual") else { return _ = writeAll(ManualPage.text, to: STDOUT_FILENO) }
        let commands = CommandGroup.all.flatMap(\.commands)
        let named = try ParsedLine(invocation.arguments + ["--help"], commands: commands).named
        Help.show(for: named, among: commands)
    }

    static let version = Command("version", summary: "Show the version", examples: ["version"]) { invocation in
        try invocation.show(["version": Product.version], or: ["hearthcast \(Product.version)"])
    }
}
