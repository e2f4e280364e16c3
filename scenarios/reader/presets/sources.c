#include "scenarios/reader/presets/sources.h"

const struct source ec2_guide = {
    "Amazon EC2 User Guide", "May 2023",
    "https://github.com/awsdocs/amazon-ec2-user-guide/tree/0992ede8329d"};
const struct source ec2_prices = {
    "On-demand prices in us-east-1, as listed by AWS's Karpenter", "July 2026",
    "https://github.com/aws/karpenter-provider-aws/tree/1d927085dd81"};
const struct source ebs_prices = {
    "Amazon EBS prices in us-east-1, second-hand: several public copies agree", "undated",
    "https://aws.amazon.com/ebs/pricing/"};
const struct source ec2_burst_trial = {
    "Timed downloads on C5 and M5 instances, in a public thread", "April 2019",
    "https://threadreaderapp.com/thread/1120171727399448576.html"};
const struct source netflix_planning = {
    "Netflix's planning values, in service-capacity-modeling", "August 2026",
    "https://github.com/Netflix-Skunkworks/service-capacity-modeling"};
const struct source confluent_benchmark = {
    "Confluent's benchmark, by Alok Nikhil and Vinoth Chandar", "2020",
    "https://www.confluent.io/blog/kafka-fastest-messaging-system/"};
const struct source vanlightly_benchmark = {
    "Jack Vanlightly, Kafka vs Redpanda Performance, part 5", "May 2023",
    "https://jack-vanlightly.com/analyses/2023/5/15/"
    "kafka-vs-redpanda-performance-part-5-reaching-the-limits-of-the-nvme-drive"};
const struct source msk_sizing = {"AWS's sizing script for MSK, with prices in us-east-1",
                                  "August 2026",
                                  "https://github.com/aws/agent-toolkit-for-aws/tree/d6ad2e44d5e3"};
const struct source msk_guide = {
    "Amazon MSK Developer Guide", "undated",
    "https://docs.aws.amazon.com/msk/latest/developerguide/msk-provision-throughput.html"};
const struct source gcp_machine_types = {
    "Cyclenerd's table of Google Cloud machine types", "March 2026",
    "https://github.com/Cyclenerd/google-cloud-compute-machine-types"};
const struct source azure_sizes = {
    "Microsoft's page on the Dsv5 series", "July 2024",
    "https://github.com/MicrosoftDocs/azure-compute-docs/tree/1dc6d3b8a934"};
const struct source price_tables = {"On-demand prices, second-hand: several public tables agree",
                                    "undated", NULL};
const struct source published_fit = {
    "Fitted to benchmarks of i3en.2xlarge by Confluent and StreamNative", "2020",
    "https://github.com/streamnative/openmessaging-benchmark/tree/5e1cbd406908"};
