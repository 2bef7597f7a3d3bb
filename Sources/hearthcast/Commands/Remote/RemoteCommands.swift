extension CommandGroup {
    static let remote = CommandGroup(title: "Remote", commands: [])
}
