// The real file system, with a record of what a build depended on.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace brood {

struct Lookup {
    std::string path;
    std::optional<std::string> contents;
};

class RecordingDisk : public llvm::vfs::ProxyFileSystem {
public:
    explicit RecordingDisk(std::vector<Lookup> &lookups);

    llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override;
    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override;

private:
    void record(const llvm::Twine &path, std::optional<std::string> contents);

    std::vector<Lookup> &lookups;
    std::set<std::string> recorded;
};

} // namespace brood
