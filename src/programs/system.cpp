#include "programs/catalog.hpp"
#include "programs/describe.hpp"

// The tools that administer a machine: disks, volumes, services, the firewall, accounts and packages.
namespace argvet {
namespace {

constexpr Program kSystem[] = {
    {"wipefs", with_short_help("-o|--offset|-O|--output|-t|--types")},
    {"blkdiscard", with_short_help("-o|--offset|-l|--length|-p|--step")},
    {"parted", with_short_help("-a|--align")},
    {"sgdisk",
     {.valued = "-a|-A|-b|--backup|-B|-c|--change-name|-d|--delete|-h|-i|--info|-j|-l|--load-backup|-m|-n|--new|-N|-r|"
                "-R|--replicate|-t|--typecode|-T|-u|-U",
      .help = "-?|--usage"}},
    {"sfdisk", with_short_help("-N|--partno|-O|--backup-file|-o|--output|-u|--unit|-X|--label|-Y|-w|--wipe|-W")},
    {"fdisk|gdisk", with_short_help("-b|--sector-size|-o|--output|-t|--type|-w|--wipe|-W")},
    {"cryptsetup",
     {.valued = "-c|--cipher|-d|--key-file|-h|--hash|-i|--iter-time|-M|--type|-s|--key-size|-S|--key-slot|--header|"
                "--header-backup-file|--pbkdf|--label",
      .help = "-?|--usage"}},
    {"mdadm", with_short_help("-c|--chunk|-e|--metadata|-l|--level|-n|--raid-devices|-x|-z|--size|-N|--name")},
    {"lvm|lvremove|vgremove|pvremove|pvcreate|lvreduce|lvresize",
     {.valued = "-A|--autobackup|-L|--size|-l|--extents|-S|--select|--config|--devices", .help = "-h|--longhelp"}},
    {"zfs|zpool", {.valued = "-o|-O|-x", .help = "-?"}},
    {"systemctl",
     with_short_help("-H|--host|-M|--machine|-t|--type|-p|--property|-s|--signal|--when|--message|--state|--job-mode|"
                     "--check-inhibitors|--kill-whom|--what|--root|--image|--preset-mode|-n|--lines|-o|--output|"
                     "--boot-loader-menu|--boot-loader-entry|--reboot-argument|--timestamp|--legend")},
    {"crontab", with_short_help("-u")},
    {"iptables|ip6tables|iptables-legacy|ip6tables-legacy|iptables-nft|ip6tables-nft",
     {.valued = "-t|--table|-A|-C|-D|-I|-N|-R|-d|-i|-j|-m|-o|-p|-s|--comment|--modprobe", .help = "-h"}},
    {"nft", with_short_help("-f|--file|-D|--define|-I|--includepath|-d|--debug")},
    {"userdel|deluser", with_short_help("-R|--root|-P|--prefix|--conf|--backup-to|--backup-suffix")},
    {"groupdel|delgroup", with_short_help("-R|--root|-P|--prefix|--conf")},
    {"btrfs", {"--format|--log"}},
    {"apt|apt-get|aptitude", with_short_help("-o|--option|-c|--config-file|-t|--target-release|--with-source")},
    {"dnf|yum|microdnf|zypper",
     with_short_help(
         "-c|--config|-x|--exclude|--installroot|--setopt|--releasever|--root|--advisory|--advisories|--bz|"
         "--bzs|--comment|--cve|--cves|-d|--debuglevel|--disableexcludes|--disableexcludepkgs|"
         "--disableplugin|--disablerepo|--downloaddir|--destdir|-e|--errorlevel|--enableplugin|--enablerepo|"
         "--excludepkgs|--forcearch|-R|--randomwait|--repofrompath|--repo|--repoid|--rpmverbosity|"
         "--sec-severity|--secseverity")},
};

}  // namespace

ProgramTable system_programs() { return table_of<kSystem>(); }

}  // namespace argvet
