import Glibc
import HearthNet

extension Command {
    static let help = Command("help", "[COMMAND]...", summary: "Show help for a command", examples: ["help play"]) {
        invocation in
        let commands = CommandGroup.all.flatMap(\.commands)
        let named = try ParsedLine(invocation.arguments + ["--help"], commands: commands).named
        writeAll((named.isEmpty ? Help.overview : Help.page(for: named, among: commands)) + "\n", to: STDOUT_FILENO)
    }

    static let version = Command("version", summary: "Show the version", examples: ["version"]) { invocation in
        try invocation.show(["version": Product.version], or: ["hearthcast \(Product.version)"])
    }
}
