# Each folder may use only those above it.
argvet_layer(base/json argvet_base $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
argvet_layer(base argvet_libmd)
argvet_layer(paths argvet_base)
argvet_name_tables(argvet_paths paths/classes.json paths/class_tables.hpp)
argvet_layer(git argvet_paths)
argvet_layer(inventory argvet_git)
argvet_layer(parse argvet_paths argvet_tree_sitter $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_include_directories(argvet_parse SYSTEM PRIVATE "${ARGVET_TOMLPLUSPLUS_INCLUDE}")
argvet_unit(task_files parse/data parse/tasks)
argvet_layer(expand argvet_parse)
argvet_layer(programs/format argvet_paths $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
argvet_layer(programs argvet_expand argvet_programs_format)
argvet_layer(flow argvet_programs argvet_git)
argvet_layer(evidence argvet_flow argvet_inventory)
argvet_layer(rules/format argvet_paths $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
argvet_layer(rules argvet_evidence argvet_rules_format)
argvet_unit(packs rules/packs)
argvet_layer(engine argvet_rules)
argvet_layer(proof argvet_rules)
argvet_layer(workspace argvet_git)
argvet_layer(saves argvet_workspace argvet_evidence "${ARGVET_LIBSQLITE}")
target_include_directories(argvet_saves SYSTEM PRIVATE "${ARGVET_SQLITE_INCLUDE}" "${ARGVET_XXHASH_INCLUDE}")
# At -Og, as with the sanitizers, GCC cannot inline what xxHash insists on.
target_compile_definitions(argvet_saves PRIVATE XXH_INLINE_ALL "$<$<NOT:$<CONFIG:Release>>:XXH_NO_INLINE_HINTS=1>")
argvet_unit(store saves/store)
argvet_layer(policy argvet_rules argvet_workspace argvet_base_json)
argvet_layer(hosts argvet_base_json argvet_paths)
target_include_directories(argvet_hosts SYSTEM PRIVATE "${ARGVET_TOMLPLUSPLUS_INCLUDE}")
argvet_embed(argvet_hosts hosts/opencode_plugin.js kOpenCodePlugin)
argvet_embed(argvet_hosts hosts/pi_extension.js kPiExtension)
argvet_layer(front/common argvet_engine argvet_proof argvet_policy argvet_hosts)
argvet_layer(front/library argvet_front_common)
target_include_directories(argvet_front_library PRIVATE "${PROJECT_SOURCE_DIR}/include")
argvet_layer(front argvet_front_common argvet_saves argvet_md4c CLI11::CLI11 Threads::Threads)
argvet_unit(readers front/batch front/lsp front/scan)
# CLI11 is slow to compile, so it stays out of the unit that changes with each new command.
set_source_files_properties(front/cli/cli.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(argvet_front PRIVATE ARGVET_VERSION="${PROJECT_VERSION}")
argvet_optimise_less(argvet_base_json argvet_programs_format argvet_rules_format argvet_evidence argvet_workspace
                     argvet_proof argvet_policy argvet_hosts argvet_front_common argvet_front_library argvet_front)

# Parsing the packs would take the hook longer than all its other work, so they become tables at build time.
argvet_generator(compile_packs argvet_rules_format "${PROJECT_SOURCE_DIR}/tools/compile_packs.cpp")
file(GLOB packs CONFIGURE_DEPENDS rules/packs/*/*.json)
add_custom_command(OUTPUT built_in.cpp BYPRODUCTS generated/rules/pack_names.hpp
  COMMAND compile_packs built_in.cpp generated/rules/pack_names.hpp ${packs} DEPENDS compile_packs ${packs})
target_include_directories(argvet_rules PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/generated>")
target_sources(argvet_rules PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp")

# So do the programs' specs.
argvet_generator(compile_programs argvet_programs_format "${PROJECT_SOURCE_DIR}/tools/compile_programs.cpp")
file(GLOB specs CONFIGURE_DEPENDS programs/specs/*.json)
file(GLOB option_lists CONFIGURE_DEPENDS programs/options/*.json)
list(APPEND specs ${option_lists})
add_custom_command(OUTPUT built_in_programs.cpp COMMAND compile_programs built_in_programs.cpp ${specs}
                   DEPENDS compile_programs ${specs})
target_sources(argvet_programs PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/built_in_programs.cpp")

add_executable(argvet main.cpp)
target_link_libraries(argvet PRIVATE argvet_front)
set_target_properties(argvet PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(ARGVET_STATIC)
  target_link_options(argvet PRIVATE -static LINKER:--gc-sections)
  # If the start-up code registers the unwind records, the first exception sorts them all, which takes milliseconds. Its
  # references are weak, so wrapping them leaves them out, and the linker's sorted table is used.
  target_link_options(argvet PRIVATE LINKER:--eh-frame-hdr,--wrap=__register_frame_info,--wrap=__deregister_frame_info)
  # SQLite can load extensions, which argvet never asks for and a static program cannot do.
  target_link_options(argvet PRIVATE LINKER:--wrap=dlopen,--defsym=__wrap_dlopen=abort)
  # The linker writes in small pieces, so Linux caches the file in small pages, and each start takes twice the page faults
  # of an installed copy.
  add_custom_command(TARGET argvet POST_BUILD
    COMMAND "${CMAKE_OBJCOPY}" "$<TARGET_FILE:argvet>" argvet.rewritten
    COMMAND "${CMAKE_COMMAND}" -E rename argvet.rewritten "$<TARGET_FILE:argvet>")
endif()
