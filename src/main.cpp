#include "front/cli/cli.hpp"

int main(int argc, char** argv) { return argvet::run_cli(argc, argv); }
