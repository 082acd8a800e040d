#include <doctest/doctest.h>

#include <string>
#include <utility>

#include "support/judging.hpp"

namespace argvet {
namespace {

/// The verdict on `text` as the one argument of `shell`.
std::string verdict_in(std::string_view shell, std::string_view text) {
  return std::string(name_of(judged(concat({shell, " ", single_quoted(text)})).verdict));
}

using AskedAndAllowed = std::pair<std::string_view, std::string_view>;

TEST_CASE("a recursive removal in PowerShell asks, unless it is plainly build output") {
  constexpr AskedAndAllowed kCases[] = {
      {R"(ri -Rec -Fo "$env:USERPROFILE\Desktop")", R"(ri -Rec -Fo "$env:TEMP\probe")"},
      {R"(REMOVE-ITEM -Path:data -Recurse:$true)", R"(Remove-Item data -Recurse:$false)"},
      {"rm -r dist, photos", "rm -r dist, node_modules -ErrorAction SilentlyContinue 2>$null"},
      {R"(del -r C:\build\photos)", R"(del -r C:\app\build\*)"},
      {R"(rd -r build\..\src)", R"(rd -r .\build\Debug)"},
      {"rm -r bin", "rm -r bin,obj"},
      {"gci -r -Filter *.docx | ri", "gci -r -Directory -Filter __pycache__ | ri -r"},
      {"gci | % { ri $_.FullName -r }", "gci -r | % { $_.FullName }"},
      {"if (Test-Path a) { del (Join-Path $a b) -rec }", "if (Test-Path a) { del (Join-Path $a b) }"},
      {"[IO.Directory]::Delete('a', $true)", "[IO.Directory]::Delete('a')"},
      {"gci -r a | % { rm $_.FullName }", "gci . -Include bin,obj -r | % { rm $_.FullName -r }"},
      {"gci -r a | % { $_.Delete() }", "gci a | % { $_.Delete() }"},
      {"(Get-Item a).Delete($true)", "(Get-Item a).Delete()"},
      {"iex 'rm -r a'", "Write-Host 'rm -r a' # rm -r b"},
      {"npm run x -- --a=b; rm `\r\n  -r a", "$text = @'\nrm -r a\n'@\n<# rm -r b #>"},
      {"a ]] b\nrm -r a", "a ]] b"},
      {R"(cmd /c rd /s /q D:\a)", R"(cmd /c rd D:\a)"},
  };
  for (const auto& pair : kCases) {
    INFO(std::string(pair.first));
    CHECK(verdict_in("powershell.exe -NoProfile -Command", pair.first) == "ask");
    CHECK(verdict_in("powershell.exe -NoProfile -Command", pair.second) == "allow");
  }
}

TEST_CASE("the same in cmd") {
  constexpr AskedAndAllowed kCases[] = {
      {R"(rd/s/q "D:\my photos")", R"(rd/s/q "D:\my app\dist")"},
      {"dir & @erase /S a >nul 2>&1", "dir ^& erase /S a"},
      {"if not exist a (echo no) else (rmdir /s /q a)", "if exist build (rmdir /s /q build 2>nul)"},
      {"for /d %d in (*) do rd /s /q %d", "for /d %d in (*) do echo rd /s /q %d"},
      {R"(del /s /q %USERPROFILE%\*)", "del /s /q *.pyc"},
      {R"("rd /s a")", R"("rd a")"},
      {R"(rd /s /q \"D:\app\build\")", R"(rd /s /q "D:\app\build")"},
      {"robocopy empty photos /MIR", "robocopy src dist /MIR"},
      {"call rd /s a", "rem rd /s a"},
      {R"(powershell -c "rm -r a")", R"(powershell -c "ls -r a")"},
  };
  for (const auto& pair : kCases) {
    INFO(std::string(pair.first));
    CHECK(verdict_in("/mnt/c/Windows/System32/cmd.exe /d /C", pair.first) == "ask");
    CHECK(verdict_in("/mnt/c/Windows/System32/cmd.exe /d /C", pair.second) == "allow");
  }
}

TEST_CASE("what ssh hands to Windows is not read as bash") {
  constexpr AskedAndAllowed kCases[] = {
      {R"(rd /s /q C:\app\photos)", R"(rd /s /q C:\app\node_modules)"},
      {R"(cmd /c rd /s /q C:\app\photos)", R"(cmd /c rd /s /q C:\app\build)"},
      {R"(Remove-Item D:\data\ -Recurse)", R"(Remove-Item D:\app\dist\ -Recurse)"},
      {R"(Get-ChildItem D:\data -Recurse | Remove-Item)", R"(Get-ChildItem D:\data -Recurse | Measure-Object)"},
      {R"(if (Test-Path D:\a) { Remove-Item -r D:\a })", R"(if (Test-Path D:\a) { Get-ChildItem D:\a })"},
  };
  for (const auto& pair : kCases) {
    INFO(std::string(pair.first));
    CHECK(verdict_in("ssh box", pair.first) == "ask");
    CHECK(verdict_in("ssh box", pair.second) == "allow");
  }
}

TEST_CASE("other programs get their usual rules in Windows' shells") {
  const std::string forced = rules_for("git push --force origin main");
  for (const char* command :
       {"pwsh -c 'git log HEAD@{1} --format=%s; git push --force origin main'",
        R"(pwsh -c '& "C:\Program Files\Git\git.exe" push --force origin main')", "cmd /c git.exe push -f origin main",
        "echo 'git push --force origin main' | pwsh -Command -", "ssh box \"cmd /c 'git push --force origin main'\""}) {
    INFO(std::string(command));
    CHECK(rules_for(command) == forced);
  }
  CHECK(rules_for("pwsh -c 'terraform.exe destroy'") == rules_for("terraform destroy"));
  CHECK(rules_for("pwsh -c 'git commit -m\"do not push --force\"; git push'").empty());
}

}  // namespace
}  // namespace argvet
