// One TCP download in ns-3, over a wired path of 10 ms and a bottleneck that stands still in both directions for a while.
//
//   g++ -O2 -std=c++17 tcp.cc -o tcp -lns3-{core,network,internet,point-to-point,applications,traffic-control}
//   tcp reno|cubic BITS_A_SECOND BUFFER_PACKETS SECONDS OUTAGE_START OUTAGE_SECONDS keep|lose
//
// With "lose", what waits for the bottleneck is dropped as the outage ends. It prints the bytes that reach the receiver in order, for each 10 ms.
#include <ns3/applications-module.h>
#include <ns3/core-module.h>
#include <ns3/internet-module.h>
#include <ns3/network-module.h>
#include <ns3/point-to-point-module.h>
#include <ns3/traffic-control-module.h>

#include <iostream>
#include <string>
#include <vector>

using namespace ns3;

static bool stalled = false;

// A drop-tail queue that hands over nothing during the outage.
class StallingQueue : public QueueDisc {
 public:
  static TypeId GetTypeId() {
    static TypeId id = TypeId("StallingQueue").SetParent<QueueDisc>().AddConstructor<StallingQueue>();
    return id;
  }
  StallingQueue() : QueueDisc(QueueDiscSizePolicy::NO_LIMITS) {}
  void Empty() {
    while (GetInternalQueue(0)->Dequeue()) {
    }
  }
  uint32_t limit = 1000000;

 private:
  bool DoEnqueue(Ptr<QueueDiscItem> item) override { return GetInternalQueue(0)->Enqueue(item); }
  Ptr<QueueDiscItem> DoDequeue() override { return stalled ? nullptr : GetInternalQueue(0)->Dequeue(); }
  bool CheckConfig() override {
    AddInternalQueue(CreateObjectWithAttributes<DropTailQueue<QueueDiscItem>>("MaxSize", QueueSizeValue(QueueSize(PACKETS, limit))));
    return true;
  }
  void InitializeParams() override {}
};

static std::vector<uint64_t> received;

static void Count(Ptr<const Packet> packet, const Address&) { received[Simulator::Now().GetMilliSeconds() / 10] += packet->GetSize(); }

static void Resume(Ptr<StallingQueue> data, Ptr<StallingQueue> acks, bool lose) {
  if (lose) data->Empty();
  stalled = false;
  data->Run();
  acks->Run();
}

int main(int argc, char** argv) {
  if (argc != 8) {
    std::cerr << "usage: tcp reno|cubic BITS_A_SECOND BUFFER_PACKETS SECONDS OUTAGE_START OUTAGE_SECONDS keep|lose\n";
    return 2;
  }
  const uint64_t rate = std::stod(argv[2]);
  const double duration = std::stod(argv[4]), start = std::stod(argv[5]), outage = std::stod(argv[6]);

  Config::SetDefault("ns3::TcpL4Protocol::SocketType", StringValue(argv[1] == std::string("reno") ? "ns3::TcpLinuxReno" : "ns3::TcpCubic"));
  Config::SetDefault("ns3::TcpCubic::HyStart", BooleanValue(false));
  Config::SetDefault("ns3::TcpCubic::FastConvergence", BooleanValue(false));
  Config::SetDefault("ns3::TcpSocket::SegmentSize", UintegerValue(1460));
  Config::SetDefault("ns3::TcpSocket::SndBufSize", UintegerValue(1 << 26));
  Config::SetDefault("ns3::TcpSocket::RcvBufSize", UintegerValue(1 << 26));
  Config::SetDefault("ns3::TcpSocketBase::Timestamp", BooleanValue(false));
  Config::SetDefault("ns3::TcpSocketBase::MinRto", TimeValue(MilliSeconds(200)));

  NodeContainer nodes(3);  // server, station, terminal
  InternetStackHelper().Install(nodes);
  PointToPointHelper wire, radio;
  wire.SetDeviceAttribute("DataRate", DataRateValue(DataRate(100 * rate)));
  wire.SetChannelAttribute("Delay", TimeValue(MilliSeconds(5)));
  wire.SetQueue("ns3::DropTailQueue", "MaxSize", StringValue("1000000p"));
  radio.SetDeviceAttribute("DataRate", DataRateValue(DataRate(rate)));
  radio.SetQueue("ns3::DropTailQueue", "MaxSize", StringValue("1p"));
  NetDeviceContainer wired = wire.Install(nodes.Get(0), nodes.Get(1)), wireless = radio.Install(nodes.Get(1), nodes.Get(2));

  TrafficControlHelper control;
  control.SetRootQueueDisc(StallingQueue::GetTypeId().GetName());
  QueueDiscContainer queues = control.Install(wireless);
  auto data = DynamicCast<StallingQueue>(queues.Get(0)), acks = DynamicCast<StallingQueue>(queues.Get(1));
  data->limit = std::stoi(argv[3]);

  Ipv4AddressHelper("10.0.1.0", "255.255.255.0").Assign(wired);
  control.Uninstall(wired);
  Ipv4Address terminal = Ipv4AddressHelper("10.0.2.0", "255.255.255.0").Assign(wireless).GetAddress(1);
  Ipv4GlobalRoutingHelper::PopulateRoutingTables();

  BulkSendHelper source("ns3::TcpSocketFactory", InetSocketAddress(terminal, 9));
  source.SetAttribute("SendSize", UintegerValue(1460));
  source.Install(nodes.Get(0));
  PacketSinkHelper sink("ns3::TcpSocketFactory", InetSocketAddress(Ipv4Address::GetAny(), 9));
  sink.Install(nodes.Get(2)).Get(0)->TraceConnectWithoutContext("Rx", MakeCallback(Count));

  received.resize(Seconds(duration).GetMilliSeconds() / 10 + 1);
  if (outage > 0) {
    Simulator::Schedule(Seconds(start), [] { stalled = true; });
    Simulator::Schedule(Seconds(start + outage), Resume, data, acks, argv[7] == std::string("lose"));
  }
  Simulator::Stop(Seconds(duration));
  Simulator::Run();
  received.pop_back();
  for (uint64_t bytes : received) std::cout << bytes << "\n";
}
